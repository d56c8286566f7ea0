package dev.foghorn.core.config;

import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Selector;
import java.util.List;

/**
 * A sound BGPPeer, with its Secret and its BFDProfile looked up.
 *
 * @param nextHopIsNode whether each node gives its own internal addresses as next hops
 */
public record BgpPeer(Metadata metadata, List<Selector> nodeSelectors, Neighbor neighbor, boolean nextHopIsNode) {
    public String name() {
        return neighbor.name();
    }

    public boolean selects(Node node) {
        return Selector.allows(nodeSelectors, node.labels());
    }

    public Neighbor seenFrom(Node node) {
        return nextHopIsNode ? neighbor.withNextHops(node.internalAddresses()) : neighbor;
    }
}
