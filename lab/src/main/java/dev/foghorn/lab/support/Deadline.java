package dev.foghorn.lab.support;

import java.time.Duration;

/** A moment on the monotonic clock. */
public record Deadline(long nanoTime) {
    public static Deadline after(Duration period) {
        return new Deadline(System.nanoTime() + period.toNanos());
    }

    public boolean hasPassed() {
        return System.nanoTime() - nanoTime >= 0;
    }
}
