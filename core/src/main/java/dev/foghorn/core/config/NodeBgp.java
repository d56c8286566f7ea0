package dev.foghorn.core.config;

import dev.foghorn.core.bgp.Destination;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The peers and advertisements that select one node. Of two that conflict there, the older stands. */
public final class NodeBgp {
    private final Node node;
    private final Pools pools;
    private final List<BgpAdvertisement> advertisements;
    private final List<Neighbor> neighbors = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();
    private final Map<String, List<BgpAdvertisement>> byPool = new HashMap<>();

    NodeBgp(BgpConfiguration all, Node node) {
        this.node = node;
        pools = all.pools();
        all.faults().stream()
                .filter(fault -> Selector.allows(fault.nodeSelectors(), node.labels()))
                .forEach(fault -> problems.add(fault.problem()));
        all.peers().stream().filter(peer -> peer.selects(node)).forEach(this::admit);
        advertisements = all.advertisements().stream()
                .filter(advertisement -> advertisement.scope().selects(node))
                .toList();
        pools.inForce().forEach(pool -> byPool.put(pool.name(), choose(pool, problems::add)));
    }

    public Node node() {
        return node;
    }

    public Pools pools() {
        return pools;
    }

    public List<Neighbor> neighbors() {
        return List.copyOf(neighbors);
    }

    public List<Problem> problems() {
        return List.copyOf(problems);
    }

    public List<BgpAdvertisement> advertisementsOf(Origin pool) {
        return pool instanceof Pool ? byPool.getOrDefault(pool.name(), List.of()) : choose(pool, _ -> {});
    }

    private void admit(BgpPeer peer) {
        Destination destination = peer.neighbor().session().destination();
        neighbors.stream()
                .filter(older -> older.session().destination().equals(destination))
                .findFirst()
                .ifPresentOrElse(
                        older -> problems.add(new Problem(
                                Problem.Severity.ERROR,
                                peer.metadata().ref(),
                                destination.isUnnumbered() ? "spec.interface" : "spec.peerAddress",
                                "is also that of the older BGPPeer %s, and both select node %s"
                                        .formatted(Problem.quote(older.name()), node.name()),
                                "Remove one of them, or give them different nodeSelectors")),
                        () -> neighbors.add(peer.seenFrom(node)));
    }

    private List<BgpAdvertisement> choose(Origin pool, Consumer<Problem> report) {
        var chosen = new ArrayList<BgpAdvertisement>();
        for (BgpAdvertisement next : advertisements) {
            if (next.scope().selects(pool) && next.overreach(pool).isEmpty()) {
                chosen.stream()
                        .filter(older ->
                                isForEveryService(older) && isForEveryService(next) && older.contradicts(next, pool))
                        .findFirst()
                        .ifPresentOrElse(
                                older -> report.accept(contradiction(next, older, pool)), () -> chosen.add(next));
            }
        }
        return List.copyOf(chosen);
    }

    private static boolean isForEveryService(BgpAdvertisement advertisement) {
        return advertisement.scope().serviceSelectors().isEmpty();
    }

    private static Problem contradiction(BgpAdvertisement younger, BgpAdvertisement older, Origin pool) {
        return new Problem(
                Problem.Severity.ERROR,
                younger.metadata().ref(),
                "spec.localPref",
                "differs from that of the older BGPAdvertisement %s, which sends the same routes of pool %s"
                        .formatted(Problem.quote(older.name()), Problem.quote(pool.name())),
                "Make them equal, or give the two different peers, nodes or aggregation lengths");
    }
}
