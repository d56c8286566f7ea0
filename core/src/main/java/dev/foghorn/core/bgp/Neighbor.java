package dev.foghorn.core.bgp;

import dev.foghorn.core.address.IpAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A peer, as one node is to treat it.
 *
 * @param keepalive the longest gap between keepalives; absent for a third of the hold time
 * @param retry the gap between attempts to connect; absent to back off
 * @param nextHops overrides, at most one of each family
 */
public record Neighbor(
        String name,
        SessionSettings session,
        Optional<Duration> keepalive,
        Optional<Duration> retry,
        List<IpAddress> nextHops,
        Optional<BfdSettings> bfd,
        boolean multihop) {

    public Neighbor withNextHops(List<IpAddress> addresses) {
        return new Neighbor(name, session, keepalive, retry, addresses, bfd, multihop);
    }
}
