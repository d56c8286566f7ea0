package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

/**
 * Tells whether we are the ones cut off. While any host is in question, some other sign of life must keep coming: from
 * another node, the gateway or the API server. Otherwise our verdicts say more about us than about them.
 */
final class Witnesses {
    /** How much hangs on having a witness. */
    enum Need {
        NONE,
        /** A verdict is seconds away, or awaits confirmation. */
        SOME,
        /** A verdict is milliseconds away. */
        URGENT
    }

    private static final long PATIENCE = millis(1500);
    private static final long LONG_ISOLATION = seconds(1);

    /** After a long cut the kernel may take a second to resolve a neighbour again, and we hear peers one by one. */
    private static final long LONGEST_RECOVERY = seconds(2);

    private final long urgentPatience;
    private Need need = Need.NONE;
    private long silentSince;
    private long lastCall = LONG_AGO;
    private boolean isolated;
    private boolean wasLongIsolated;
    private long steadyAt = LONG_AGO;

    Witnesses(Pace pace) {
        urgentPatience = pace.beat();
    }

    /** Returns whether this ends an isolation. */
    boolean signOfLife(long now) {
        boolean ends = isolated;
        if (ends) {
            wasLongIsolated = isLongIsolated(now);
            steadyAt = now + Math.min(2 * (now - silentSince), LONGEST_RECOVERY);
        }
        isolated = false;
        silentSince = now;
        return ends;
    }

    void need(Need next, long now) {
        if (next.compareTo(need) > 0 && !isolated) {
            silentSince = now;
        }
        need = next;
        isolated &= next != Need.NONE;
    }

    /** Call it before any verdict of this turn. */
    void advance(long now) {
        isolated |= need != Need.NONE && now >= silentSince + patience();
    }

    /** Whether to ask for a sign now. If so, the next call is due a little later. */
    boolean call(long now) {
        if (now < callAt()) {
            return false;
        }
        lastCall = now;
        return true;
    }

    boolean isUrgent() {
        return need == Need.URGENT;
    }

    boolean isIsolated() {
        return isolated;
    }

    boolean isLongIsolated(long now) {
        return isolated && now >= silentSince + LONG_ISOLATION;
    }

    /** Whether the rest of the cluster has probably moved on without us. */
    boolean isOutOfTouch(long now) {
        return isLongIsolated(now) || (wasLongIsolated && now < steadyAt);
    }

    /** Whether a host that is silent now is silent for everyone. */
    boolean confirm(long now) {
        return !isolated && now >= steadyAt;
    }

    long deadline(long now) {
        long next = need == Need.NONE ? NEVER : silentSince + (isolated ? LONG_ISOLATION : patience());
        return Math.min(Math.min(next > now ? next : NEVER, steadyAt > now ? steadyAt : NEVER), callAt());
    }

    private long callAt() {
        return need == Need.NONE ? NEVER : Math.max(silentSince, lastCall) + patience() / 3;
    }

    private long patience() {
        return isUrgent() ? urgentPatience : PATIENCE;
    }
}
