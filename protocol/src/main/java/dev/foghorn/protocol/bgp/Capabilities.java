package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.foghorn.core.address.Family;
import java.util.Optional;
import java.util.Set;

/** What one end says in its OPEN that it can do (RFC 5492). Only unicast families count. */
record Capabilities(
        Set<Family> families,
        boolean fourByteAs,
        boolean routeRefresh,
        boolean extendedNextHop,
        Optional<Restart> restart) {

    /** A speaker that offers nothing speaks plain RFC 4271. */
    static final Capabilities NONE = new Capabilities(Set.of(IPV4), false, false, false, Optional.empty());

    /**
     * RFC 4724 §3.
     *
     * @param forwarding the families whose traffic was still forwarded while the session was down
     */
    record Restart(boolean justRestarted, int seconds, Set<Family> forwarding) {}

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
