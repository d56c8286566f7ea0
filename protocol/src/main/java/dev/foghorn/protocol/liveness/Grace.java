package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.seconds;

/** How long a live host keeps its addresses without a speaker: for as long as it can be trusted to forward. */
final class Grace {
    private static final long UNEXPLAINED = seconds(5);
    private static final long AFTER_GOODBYE = seconds(120);
    private static final long PROXY_CHECK_INTERVAL = seconds(1);

    private long quietSince;
    private long lastStir;
    private boolean saidGoodbye;
    private long proxyPassedAt = LONG_AGO;
    private boolean proxyFails;
    private long checkProxyAt;

    Grace(long now) {
        begin(now);
    }

    void begin(long now) {
        quietSince = lastStir = now;
        saidGoodbye = false;
        checkProxyAt = now + PROXY_CHECK_INTERVAL;
    }

    /** The speaker shows signs of coming back. */
    void stirred(long now) {
        lastStir = now;
    }

    void goodbye() {
        saidGoodbye = true;
    }

    boolean saidGoodbye() {
        return saidGoodbye;
    }

    /** A port that has never passed from here may be firewalled or bound to loopback, so its failing means nothing. */
    void proxyChecked(boolean passed, long now) {
        proxyFails = !passed && proxyPassedAt != LONG_AGO;
        proxyPassedAt = passed ? now : proxyPassedAt;
    }

    /** Asks for one check while all is well, to learn whether the port can be reached from here. */
    void calibrateAt(long at) {
        checkProxyAt = at;
    }

    long checkProxyAt() {
        return checkProxyAt;
    }

    void checkingProxy(boolean again, long now) {
        checkProxyAt = again ? now + PROXY_CHECK_INTERVAL : NEVER;
    }

    /** @param hasPod whether a speaker is still meant to run there */
    long end(boolean hasPod) {
        long whileForwarding = Math.min(proxyPassedAt + UNEXPLAINED, hasPod ? NEVER : quietSince + AFTER_GOODBYE);
        long whileReplaced = saidGoodbye && !proxyFails ? quietSince + AFTER_GOODBYE : LONG_AGO;
        return Math.max(lastStir + UNEXPLAINED, Math.max(whileForwarding, whileReplaced));
    }
}
