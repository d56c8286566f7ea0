package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.election.ProxyHealth;

/** Follows the health of this node's Service proxy. */
final class OwnProxy {
    /** Longer than a restart, during which the proxy's rules go on working. */
    private static final long LASTING = seconds(15);

    private static final long INTERVAL = seconds(3);
    private static final long INTERVAL_IF_AWAITED = millis(500);

    private boolean hasPort;
    private long failingSince;
    private long checkedAt = -INTERVAL;

    void checked(ProxyAnswer answer, long now) {
        hasPort |= answer != ProxyAnswer.NONE;
        failingSince = answer == ProxyAnswer.HEALTHY ? NEVER : Math.min(failingSince, now);
    }

    /** @param othersHaveOne if so, a port that has never answered is probably a proxy that has yet to start */
    ProxyHealth health(boolean othersHaveOne, long now) {
        if (failingSince == NEVER) {
            return ProxyHealth.PASSING;
        }
        if (hasPort) {
            return now >= failingSince + LASTING ? ProxyHealth.FAILED : ProxyHealth.FAILING;
        }
        return othersHaveOne ? ProxyHealth.FAILING : ProxyHealth.UNKNOWN;
    }

    long checkAt() {
        boolean awaited = failingSince != NEVER && checkedAt < failingSince + LASTING;
        return checkedAt + (awaited ? INTERVAL_IF_AWAITED : INTERVAL);
    }

    void checking(long now) {
        checkedAt = now;
    }
}
