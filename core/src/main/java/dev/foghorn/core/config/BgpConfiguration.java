package dev.foghorn.core.config;

import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.cluster.Service;
import java.util.Collection;
import java.util.List;

/**
 * The BGP objects that are sound by themselves, oldest first. Whether two of them conflict depends on the node, so that
 * is left to {@link #on}.
 */
public record BgpConfiguration(
        Pools pools, List<BgpPeer> peers, List<BgpAdvertisement> advertisements, List<Fault> faults) {
    public static final BgpConfiguration EMPTY = new BgpConfiguration(Pools.NONE, List.of(), List.of(), List.of());

    /** A problem, and the nodes that it concerns. */
    public record Fault(Problem problem, List<Selector> nodeSelectors) {}

    /** Loads the objects as they now are. One that has turned faulty keeps the version that it has here. */
    public BgpConfiguration reload(Collection<? extends ConfigObject> objects, Pools nextPools) {
        return new BgpLoader(objects, nextPools, this).load();
    }

    /** Whether any advertisement asks for the Service, on whichever node. */
    public boolean covers(Service service, Origin pool) {
        return advertisements.stream()
                .anyMatch(advertisement -> advertisement.scope().selects(pool)
                        && advertisement.scope().selects(service));
    }

    /** What is in force on one node, and what is wrong there. */
    public NodeBgp on(Node node) {
        return new NodeBgp(this, node);
    }
}
