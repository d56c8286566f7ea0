package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.bgp.SessionSettings;
import java.util.Optional;
import java.util.Set;

/** What one end says in its OPEN that it can do (RFC 5492). Only unicast families count. */
record Capabilities(
        Set<Family> families,
        boolean fourByteAs,
        boolean routeRefresh,
        boolean extendedNextHop,
        Optional<Restart> restart) {

    private static final int RESTART_SECONDS = 120;

    /** A speaker that offers nothing speaks plain RFC 4271. */
    static final Capabilities NONE = new Capabilities(Set.of(IPV4), false, false, false, Optional.empty());

    /**
     * RFC 4724 §3.
     *
     * @param forwarding the families whose traffic was still forwarded while the session was down
     */
    record Restart(boolean justRestarted, int seconds, Set<Family> forwarding) {}

    static Capabilities ours(SessionSettings settings, boolean justRestarted) {
        Set<Family> families = settings.families();
        // The node forwards without us, so its forwarding state is always preserved.
        Optional<Restart> restart = Optional.of(new Restart(justRestarted, RESTART_SECONDS, families))
                .filter(_ -> settings.gracefulRestart());
        boolean ipv4OverIpv6 = families.contains(IPV4) && settings.destination().family() == IPV6;
        return new Capabilities(families, true, true, ipv4OverIpv6, restart);
    }

    /** What both ends can do. The terms of a restart are ours. */
    Capabilities sharedWith(Capabilities theirs) {
        return new Capabilities(
                families.stream().filter(theirs.families::contains).collect(toUnmodifiableSet()),
                fourByteAs && theirs.fourByteAs,
                routeRefresh && theirs.routeRefresh,
                extendedNextHop && theirs.extendedNextHop,
                restart.filter(_ -> theirs.restart.isPresent()));
    }
}
