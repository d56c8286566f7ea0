package dev.foghorn.protocol.liveness;

import dev.foghorn.protocol.time.Nanos;

/**
 * Every short interval follows from one setting: how long a host may be silent before it is taken for dead.
 *
 * <pre>
 * last beat      next is due   overdue                                  dead
 *     |--------------|-----------|----|----|----|----|----|----|----|----|
 *     0             1/3          probe 1, 2, ...                    8   detection time
 * </pre>
 */
public record Pace(long detection) {
    public static final Pace DEFAULT = new Pace(Nanos.millis(75));
    public static final Pace RELAXED = new Pace(Nanos.seconds(3));
    public static final Pace FASTEST = new Pace(Nanos.millis(12));
    public static final Pace SLOWEST = new Pace(Nanos.seconds(60));

    static final int BEATS = 3;

    /** At 5% loss each way, eight misses in a row come once in 10^8 tries. */
    static final int PROBES = 8;

    long beat() {
        return detection / BEATS;
    }

    long overdue() {
        return beat() + beat() / 4;
    }

    Pace orSlower(long otherDetection) {
        return otherDetection > detection ? new Pace(otherDetection) : this;
    }
}
