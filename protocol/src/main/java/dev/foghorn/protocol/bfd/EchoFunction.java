package dev.foghorn.protocol.bfd;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;

import java.util.function.LongPredicate;
import java.util.random.RandomGenerator;

/**
 * Sends packets that the router's forwarding plane returns (RFC 5880 §6.8.8, §6.8.9). It counts missing packets and not
 * time, so a pause of our own is never taken for a failure of the path.
 */
final class EchoFunction {
    private final RandomGenerator random;
    /** Tokens count up from a random start, which someone off the link cannot guess. */
    private long lastSent;

    private long lastReturned;
    private long sendAt = LONG_AGO;
    private boolean hasWorked;

    EchoFunction(RandomGenerator random) {
        this.random = random;
        lastSent = lastReturned = random.nextLong(NEVER);
    }

    boolean hasWorked() {
        return hasWorked;
    }

    /** Some routers offer echo and then filter it. Believing them would keep a sound session down for ever. */
    boolean hasNeverWorked(int multiplier) {
        return !hasWorked && lastSent - lastReturned > multiplier;
    }

    boolean hasFailed(int multiplier, long now) {
        return hasWorked && now >= sendAt && lastSent - lastReturned >= multiplier;
    }

    void returned(long token) {
        if (token > lastReturned && token <= lastSent) {
            lastReturned = token;
            hasWorked = true;
        }
    }

    void pause() {
        lastReturned = lastSent;
    }

    long advance(long interval, LongPredicate send, long now) {
        if (now >= sendAt) {
            if (send.test(lastSent + 1)) {
                lastSent++;
            }
            sendAt = now + (long) (interval * random.nextDouble(0.75, 1));
        }
        return sendAt;
    }
}
