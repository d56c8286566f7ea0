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

    private static final long TIME_TO_ASK_THE_API = millis(250);

    private final long urgentPatience;
    private final long detection;
    private Need need = Need.NONE;
    private long silentSince;

    private long lastCall = LONG_AGO;
    private long lastApiCall = LONG_AGO;
    private boolean isolated;
    private boolean wasOutOfTouch;
    private long steadyAt = LONG_AGO;

    Witnesses(Pace pace) {
        urgentPatience = pace.beat();
        detection = pace.detection();
    }

    /** Returns whether this ends an isolation. */
    boolean signOfLife(long now) {
        boolean ends = isolated;
        if (ends) {
            recover(now - silentSince, now);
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

    /**
     * We were not running for a while. If nothing at all arrived meanwhile, the whole host was probably paused, which to
     * the others is the same as a cut. After a long stall, even what did arrive is too old to act on.
     */
    void stalled(long since, boolean heardMeanwhile, long now) {
        if (!heardMeanwhile || now - since >= LONG_ISOLATION) {
            recover(now - since, now);
        }
    }

    /** One of our links has changed, so silence until now says nothing about the others. */
    void startOver(long now) {
        if (isolated) {
            recover(now - silentSince, now);
            silentSince = now;
        }
    }

    private void recover(long silence, long now) {
        wasOutOfTouch = silence >= detection + TIME_TO_ASK_THE_API || isOutOfTouch(now);
        steadyAt = Math.max(steadyAt, now + Math.min(2 * silence, LONGEST_RECOVERY));
    }

    /** Call it before any verdict of this turn. */
    void advance(long now) {
        wasOutOfTouch &= isolated || now < steadyAt;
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

    /** The same for the API server, which is slow to answer and costs more to ask. */
    boolean callApiServer(long now) {
        if (now < apiCallAt()) {
            return false;
        }
        lastApiCall = now;
        return true;
    }

    boolean isIsolated() {
        return isolated;
    }

    boolean isLongIsolated(long now) {
        return isolated && now >= silentSince + LONG_ISOLATION;
    }

    /** Whether the rest of the cluster has probably moved on without us. */
    boolean isOutOfTouch(long now) {
        return isolated
                ? now >= silentSince + detection + TIME_TO_ASK_THE_API || wasOutOfTouch
                : wasOutOfTouch && now < steadyAt;
    }

    /** Whether a host that is silent now is silent for everyone. */
    boolean confirm(long now) {
        return !isolated && !isRecovering(now);
    }

    boolean isRecovering(long now) {
        return now < steadyAt;
    }

    long deadline(long now) {
        long next = need == Need.NONE ? NEVER : silentSince + (isolated ? LONG_ISOLATION : patience());
        return Math.min(
                Math.min(next > now ? next : NEVER, steadyAt > now ? steadyAt : NEVER),
                Math.min(callAt(), apiCallAt()));
    }

    /** It cannot bear on a quick verdict that is under way, but can confirm one as soon as it is reached. */
    private long apiCallAt() {
        if (need == Need.NONE) {
            return NEVER;
        }
        long wait = need == Need.URGENT ? detection : isolated ? 0 : PATIENCE / 3;
        return Math.max(silentSince + wait, lastApiCall < silentSince ? LONG_AGO : lastApiCall + PATIENCE / 3);
    }

    private long callAt() {
        return need == Need.NONE ? NEVER : Math.max(silentSince, lastCall) + patience() / 3;
    }

    private long patience() {
        return need == Need.URGENT ? urgentPatience : PATIENCE;
    }
}
