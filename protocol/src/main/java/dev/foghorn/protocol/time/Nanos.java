package dev.foghorn.protocol.time;

/** Instants and lengths of time are plain nanoseconds, so that a packet costs no allocation for them. */
public final class Nanos {
    /** Later than any deadline, yet safe to add to. */
    public static final long NEVER = Long.MAX_VALUE / 4;

    /** Earlier than any instant, yet safe to subtract. */
    public static final long LONG_AGO = -NEVER;

    private Nanos() {}

    public static long micros(long count) {
        return count * 1_000;
    }

    public static long millis(long count) {
        return count * 1_000_000;
    }

    public static long seconds(long count) {
        return count * 1_000_000_000;
    }

    public static long toMicros(long nanos) {
        return nanos / 1_000;
    }

    public static long toMillis(long nanos) {
        return nanos / 1_000_000;
    }
}
