package dev.foghorn.protocol.bgp;

import static dev.foghorn.protocol.time.Nanos.NEVER;

import dev.foghorn.protocol.time.Nanos;
import java.time.Duration;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** When to try again: after pauses that double up to a cap, with jitter so that a rack does not return in step. */
final class Redial {
    private static final long FIRST_PAUSE = Nanos.millis(250);
    private static final long LONGEST_PAUSE = Nanos.seconds(30);
    private static final long USUAL_PATIENCE = Nanos.seconds(10);

    private final RandomGenerator random;
    private long pause = FIRST_PAUSE;
    private long dialedAt;
    private long establishedAt = NEVER;

    Redial(RandomGenerator random) {
        this.random = random;
    }

    /** Returns when to give up on this attempt. */
    long dialed(Optional<Duration> fixed, long now) {
        dialedAt = now;
        return now
                + fixed.map(Duration::toNanos)
                        .filter(gap -> gap < USUAL_PATIENCE)
                        .orElse(USUAL_PATIENCE);
    }

    void established(long now) {
        establishedAt = now;
    }

    /** Returns when to dial. A session that is reset as soon as it is up does not count as a success. */
    long failed(Optional<Duration> fixed, long now) {
        if (now - establishedAt >= LONGEST_PAUSE) {
            pause = FIRST_PAUSE;
        }
        establishedAt = NEVER;
        long next = fixed.map(gap -> Math.max(dialedAt + jittered(gap.toNanos()), now + FIRST_PAUSE))
                .orElseGet(() -> now + jittered(pause));
        pause = Math.min(2 * pause, LONGEST_PAUSE);
        return next;
    }

    /** RFC 4271 §10. */
    long jittered(long interval) {
        return (long) (interval * random.nextDouble(0.75, 1));
    }
}
