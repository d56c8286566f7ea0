package dev.foghorn.app.speaker;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.protocol.liveness.Rejection;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** Counts ignored liveness packets. The totals are logged while they grow, at a pace that no flood can raise. */
final class Rejections {
    private static final Logger LOG = LoggerFactory.getLogger(Rejections.class);
    private static final Duration LOG_DELAY = Duration.ofSeconds(5);

    private final Map<Rejection, LongAdder> totals = new EnumMap<>(Rejection.class);
    private final AtomicBoolean logDue = new AtomicBoolean();

    Rejections() {
        for (Rejection reason : Rejection.values()) {
            totals.put(reason, new LongAdder());
        }
    }

    void count(Rejection reason, IpAddress from) {
        totals.computeIfAbsent(reason, _ -> new LongAdder()).increment();
        // Every first greeting is unproven, so that alone is no news.
        if (reason != Rejection.UNPROVEN && !logDue.getAndSet(true)) {
            CompletableFuture.delayedExecutor(LOG_DELAY.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> log(from));
        }
    }

    private void log(IpAddress from) {
        logDue.set(false);
        LoggingEventBuilder line = LOG.atWarn().addKeyValue("from", from);
        for (var total : totals.entrySet()) {
            line = line.addKeyValue(
                    total.getKey().name().toLowerCase(Locale.ROOT),
                    total.getValue().sum());
        }
        line.log("Ignored packets on the liveness port. A speaker with another key shows as forged, and a network that"
                + " reorders as replayed");
    }
}
