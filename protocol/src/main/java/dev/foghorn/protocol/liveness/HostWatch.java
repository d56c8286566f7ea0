package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import java.util.Arrays;

/**
 * Decides whether one host has gone silent, by probing its kernel. Misses are counted, not only timed, so a watcher
 * that was itself stalled blames nobody for probes that it never sent.
 */
final class HostWatch {
    /** What a turn of the clock calls for. */
    enum Step {
        WAIT,
        PROBE,
        /** The last probe has gone unanswered. */
        VERDICT
    }

    /** The detection time of a host that ignores probes, and so cannot be told from its stalled speaker. */
    private static final long WITHOUT_PROBES = seconds(3);

    private static final long CALIBRATION_RETRY = millis(100);
    private static final long LONGEST_PENALTY = seconds(4);
    private static final long PENALTY_HALF_LIFE = seconds(120);

    private final long[] roundTrips = new long[8];
    private long samples;
    private long roundTrip;
    private long lastEchoed = LONG_AGO;

    private boolean answersProbes;
    private int ignoredWhileHeard;
    private boolean awaitsCalibration;
    private long calibratedAt = LONG_AGO;

    private long lastSign;
    private int missed;
    private long lastProbe;
    private long suspectedAt;
    private boolean silent;
    private long deadline;

    private long penalty;
    private long penalisedAt;

    HostWatch(long now) {
        lastSign = now;
    }

    boolean isSilent() {
        return silent;
    }

    boolean answersProbes() {
        return answersProbes;
    }

    boolean ignoresProbes() {
        return ignoredWhileHeard > Pace.PROBES;
    }

    /** The probes sent since the last sign of life. */
    int missed() {
        return missed;
    }

    long suspectedAt() {
        return suspectedAt;
    }

    long deadline() {
        return deadline;
    }

    void signOfLife(long now) {
        lastSign = now;
        missed = 0;
        silent = false;
    }

    /** Returns false for a reply that proves nothing: a duplicate, or one that was long on its way. */
    boolean echoed(long sentAt, long now) {
        if (sentAt <= lastEchoed || sentAt > now || now - sentAt > WITHOUT_PROBES) {
            return false;
        }
        lastEchoed = sentAt;
        roundTrips[(int) (samples++ % roundTrips.length)] = now - sentAt;
        // The slowest sample is left out: it usually measures a pause of our own.
        long[] sorted = roundTrips.clone();
        Arrays.sort(sorted);
        roundTrip = sorted[sorted.length - (samples == 1 ? 1 : 2)];
        answersProbes = true;
        awaitsCalibration = false;
        ignoredWhileHeard = 0;
        signOfLife(now);
        return true;
    }

    /** The speaker was heard only now and then, so the host's silence counts from about now. */
    void lostSpeaker(Pace pace, long now) {
        lastSign = Math.max(lastSign, now - pace.detection());
    }

    void foundSpeaker() {
        calibratedAt = LONG_AGO;
    }

    /** A host that was taken for dead has come back unharmed: a paused VM, perhaps. It gets more time from now on. */
    void misjudged(Pace pace, long now) {
        long absence = now - suspectedAt;
        long twiceAsLong = 2 * Math.max(penalised(pace, now).detection(), absence < LONGEST_PENALTY ? absence : 0);
        penalty = Math.min(twiceAsLong, LONGEST_PENALTY);
        penalisedAt = now;
    }

    private Pace penalised(Pace pace, long now) {
        return penalty == 0
                ? pace
                : pace.orSlower(penalty >> Math.min((now - penalisedAt) / PENALTY_HALF_LIFE, Integer.SIZE));
    }

    /** Someone who watches the host closely has lost it. Returns whether to send a first probe. */
    boolean alarm(long now) {
        if (missed > 0 || silent || !answersProbes) {
            return false;
        }
        probe(now);
        return true;
    }

    /**
     * @param closely whether a sign of life is expected at every beat
     * @param heard whether the host's speaker is
     */
    Step advance(Pace pace, long calibrateEvery, boolean closely, boolean heard, long now) {
        deadline = NEVER;
        if (silent) {
            return Step.WAIT;
        }
        Step step = answersProbes ? tryByProbes(pace, closely, now) : tryByTime(pace, heard, now);
        return step == Step.WAIT && missed == 0 ? calibrate(calibrateEvery, heard, now) : step;
    }

    private Step tryByProbes(Pace pace, boolean closely, long now) {
        if (!closely && missed == 0) {
            return Step.WAIT;
        }
        if (!isDue(nextStepAt(pace, now), now)) {
            return Step.WAIT;
        }
        if (missed == Pace.PROBES) {
            silent = true;
            missed = 0;
            return Step.VERDICT;
        }
        probe(now);
        deadline = nextStepAt(pace, now);
        return Step.PROBE;
    }

    private long nextStepAt(Pace pace, long now) {
        if (missed == 0) {
            return lastSign + pace.overdue() + roundTrip / 2;
        }
        long gap = (penalised(pace, now).detection() - pace.overdue()) / Pace.PROBES;
        // Even on a slow path, the last probe's reply must have had time to come.
        return lastProbe + Math.max(gap, missed == Pace.PROBES ? 2 * roundTrip : roundTrip / 4);
    }

    private Step tryByTime(Pace pace, boolean heard, long now) {
        missed = 0;
        if (heard || !isDue(lastSign + Math.max(WITHOUT_PROBES, pace.detection()), now)) {
            return Step.WAIT;
        }
        suspectedAt = lastSign;
        silent = true;
        return Step.VERDICT;
    }

    /** Probes while all is well, to learn the round trip and whether the host answers at all. */
    private Step calibrate(long every, boolean heard, long now) {
        boolean retrying = awaitsCalibration && (heard ? !ignoresProbes() : answersProbes);
        if (!isDue(calibratedAt + (retrying ? CALIBRATION_RETRY : heard ? every : seconds(1)), now)) {
            return Step.WAIT;
        }
        if (retrying && !heard) {
            probe(now);
        } else if (retrying && ++ignoredWhileHeard > Pace.PROBES) {
            answersProbes = false;
        }
        awaitsCalibration = true;
        calibratedAt = now;
        deadline = Math.min(deadline, missed > 0 ? now : now + CALIBRATION_RETRY);
        return Step.PROBE;
    }

    private void probe(long now) {
        suspectedAt = missed++ == 0 ? now : suspectedAt;
        lastProbe = now;
    }

    private boolean isDue(long at, long now) {
        deadline = now >= at ? deadline : Math.min(deadline, at);
        return now >= at;
    }
}
