package dev.foghorn.lab.probe;

import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.Deadline;
import dev.foghorn.lab.support.Unchecked;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Sends a datagram every 2 ms, for five minutes at most, and measures the longest silence between replies. */
public final class GapMeter implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(2);
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    /** More than can be in flight, so that this many replies show a path that works now. */
    private static final int STEADY_FLOW = 50;

    private final DatagramChannel socket;
    private final InetSocketAddress target;
    private final AtomicLong replies = new AtomicLong();
    private final AtomicLong longestNanos = new AtomicLong();

    GapMeter(Host from, InetSocketAddress target) {
        this.socket = from.open(DatagramChannel::open);
        this.target = target;
        Unchecked.run(() -> socket.configureBlocking(false));
        Thread.ofPlatform().daemon().start(this::measure);
        awaitFlow();
        longestNanos.set(0);
    }

    /** Waits until replies flow, and returns the longest silence so far. */
    public Duration longestGap() {
        awaitFlow();
        return Duration.ofNanos(longestNanos.get());
    }

    @Override
    public void close() {
        Unchecked.run(socket::close);
    }

    private void awaitFlow() {
        long before = replies.get();
        Await.until("datagrams to %s are answered".formatted(target), () -> replies.get() > before + STEADY_FLOW);
    }

    private void measure() {
        var end = Deadline.after(LIFETIME);
        var buffer = ByteBuffer.allocateDirect(1);
        long lastReply = System.nanoTime();
        while (socket.isOpen() && !end.hasPassed()) {
            try {
                while (socket.receive(buffer.clear()) != null) {
                    long now = System.nanoTime();
                    longestNanos.accumulateAndGet(now - lastReply, Math::max);
                    lastReply = now;
                    replies.incrementAndGet();
                }
                socket.send(buffer.clear(), target);
            } catch (IOException _) {
                // A datagram that cannot be sent gets no reply, and so counts towards the gap.
            }
            LockSupport.parkNanos(INTERVAL.toNanos());
        }
    }
}
