package dev.foghorn.kube;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Pauses that double up to a cap, with jitter so that many processes do not return in step. */
final class Backoff {
    /** Short, because every second of it is added to the recovery from an outage. */
    static final Duration OUTAGE_CAP = Duration.ofSeconds(2);

    private static final long FIRST_MILLIS = 50;
    private static final int MOST_DOUBLINGS = 16;

    private Backoff() {}

    static Duration after(int failures, Duration cap) {
        long millis = Math.min(FIRST_MILLIS << Math.clamp(failures - 1L, 0, MOST_DOUBLINGS), cap.toMillis());
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }
}
