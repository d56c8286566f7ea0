package dev.foghorn.core.route;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.EndpointSlice.Endpoints;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.config.BgpAdvertisement;
import dev.foghorn.core.config.NodeBgp;
import dev.foghorn.core.config.Origin;
import dev.foghorn.core.election.Roster;
import dev.foghorn.core.election.Verdict;
import dev.foghorn.core.route.Routing.Advertised;
import dev.foghorn.core.route.Routing.Withheld;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides what any node does about one Service. */
record Judge(Service service, List<EndpointSlice> slices, boolean ignoreExcludeLabel) {

    /** The decision of a node that takes no notice of the others. */
    Routing on(NodeBgp here) {
        Optional<Origin> pool = here.pools().originOf(service, service.ingress());
        if (pool.isEmpty()) {
            return Withheld.NO_ADDRESS;
        }
        List<BgpAdvertisement> advertisements = here.advertisementsOf(pool.get()).stream()
                .filter(advertisement -> advertisement.scope().selects(service))
                .toList();
        if (advertisements.isEmpty()) {
            return Withheld.NO_ADVERTISEMENT;
        }
        return conflict(advertisements, pool.get())
                .or(() -> unfit(here.node()))
                .orElseGet(() -> offer(advertisements, here));
    }

    /** Whether the node would be drawing traffic only to Pods that are on their way out. */
    boolean onlyTerminatesOn(Node node) {
        return isLocal() && service.ingress().stream().allMatch(address -> ready(address, node) == 0);
    }

    /** Whether the other node has ready endpoints for all that was advertised, and tells all the same peers. */
    boolean isRelievedBy(NodeBgp other, Advertised ours) {
        return other.node().ready()
                && service.ingress().stream().allMatch(address -> ready(address, other.node()) > 0)
                && on(other) instanceof Advertised theirs
                && theirs.peers().containsAll(ours.peers());
    }

    private static Optional<Routing> conflict(List<BgpAdvertisement> advertisements, Origin pool) {
        for (int i = 1; i < advertisements.size(); i++) {
            BgpAdvertisement younger = advertisements.get(i);
            for (BgpAdvertisement older : advertisements.subList(0, i)) {
                if (older.contradicts(younger, pool)) {
                    return Optional.of(new Routing.LocalPrefConflict(older.name(), younger.name()));
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Routing> unfit(Node node) {
        return Verdict.against(node, ignoreExcludeLabel)
                .<Routing>map(Routing.Barred::new)
                .or(() -> Roster.isDraining(node) ? Optional.of(Withheld.DRAINED) : Optional.empty());
    }

    private Routing offer(List<BgpAdvertisement> advertisements, NodeBgp here) {
        List<String> peers = here.neighbors().stream()
                .map(Neighbor::name)
                .filter(peer -> advertisements.stream().anyMatch(advertisement -> advertisement.goesTo(peer)))
                .sorted()
                .toList();
        if (peers.isEmpty()) {
            return Withheld.NO_PEER;
        }
        var offers = new ArrayList<Offer>();
        for (IpAddress address : service.ingress()) {
            if (usable(address)
                    .anyMatch(endpoints ->
                            !isLocal() || endpoints.node().equals(here.node().name()))) {
                // Under the Cluster policy the proxy spreads traffic again, so all nodes weigh the same.
                int weight = isLocal() ? Math.max(1, ready(address, here.node())) : 1;
                advertisements.forEach(
                        advertisement -> offers.add(new Offer(advertisement.prefixOf(address), advertisement, weight)));
            }
        }
        if (offers.isEmpty()) {
            return service.ingress().stream().flatMap(this::usable).findAny().isPresent()
                    ? Withheld.NO_LOCAL_ENDPOINT
                    : Withheld.NO_ENDPOINT;
        }
        return new Advertised(List.copyOf(offers), List.copyOf(peers));
    }

    private int ready(IpAddress address, Node node) {
        return usable(address)
                .filter(endpoints ->
                        endpoints.node().equals(node.name()) && endpoints.ready() && !endpoints.terminating())
                .mapToInt(Endpoints::count)
                .sum();
    }

    private Stream<Endpoints> usable(IpAddress address) {
        return slices.stream().flatMap(slice -> slice.usableFor(address.family()));
    }

    private boolean isLocal() {
        return service.spec().trafficPolicy() == TrafficPolicy.LOCAL;
    }
}
