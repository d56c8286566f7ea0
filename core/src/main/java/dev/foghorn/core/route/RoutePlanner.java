package dev.foghorn.core.route;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.cluster.Catalog;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.BgpConfiguration;
import dev.foghorn.core.config.NodeBgp;
import dev.foghorn.core.config.Problem;
import dev.foghorn.core.election.Silence;
import dev.foghorn.core.route.Routing.Advertised;
import dev.foghorn.core.route.Routing.Withheld;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps one node's routes. The result depends only on the objects as they now are, and the work on what changed. */
public final class RoutePlanner {
    private final String nodeName;
    private final boolean ignoreExcludeLabel;
    private final Catalog catalog;

    private BgpConfiguration configuration = BgpConfiguration.EMPTY;
    private Map<String, NodeBgp> nodes = Map.of();
    private Set<ServiceKey> stale = new HashSet<>();

    private final Map<ServiceKey, Advertised> advertised = new HashMap<>();
    private final Map<Prefix, List<ServiceKey>> offeredBy = new HashMap<>();
    private final Map<Prefix, Map<String, Attributes>> routes = new HashMap<>();
    private final Set<ServiceKey> dependOnOtherNodes = new HashSet<>();

    public RoutePlanner(String nodeName, boolean ignoreExcludeLabel, Catalog catalog) {
        this.nodeName = nodeName;
        this.ignoreExcludeLabel = ignoreExcludeLabel;
        this.catalog = catalog;
    }

    public void configure(BgpConfiguration next) {
        configuration = next;
        nodes = Map.of();
        stale.addAll(advertised.keySet());
        nodesChanged();
    }

    public void nodesChanged() {
        var next = new HashMap<String, NodeBgp>();
        for (Node node : catalog.nodes()) {
            NodeBgp known = nodes.get(node.name());
            if (known != null && known.node().equals(node)) {
                next.put(node.name(), known);
            } else if (node.name().equals(nodeName)
                    || !configuration.advertisements().isEmpty()) {
                next.put(node.name(), configuration.on(node));
            }
        }
        boolean oursChanged = !Objects.equals(nodes.get(nodeName), next.get(nodeName));
        nodes = next;
        stale.addAll(dependOnOtherNodes);
        if (oursChanged) {
            stale.addAll(advertised.keySet());
            servicesChanged(catalog.serviceKeys());
        }
    }

    /** Notes that these Services, or their endpoints, have come, gone or changed. */
    public void servicesChanged(Collection<ServiceKey> keys) {
        if (!advertised.isEmpty() || !configuration.peers().isEmpty()) {
            stale.addAll(keys);
        }
    }

    /** Absent while the cluster has no Node of our name. */
    public Optional<NodeBgp> here() {
        return Optional.ofNullable(nodes.get(nodeName));
    }

    /** The peers that this node advertises the Service to, as of the last {@link #replan}. */
    public List<String> peersOf(ServiceKey key) {
        Advertised now = advertised.get(key);
        return now == null ? List.of() : now.peers();
    }

    public Set<ServiceKey> advertised() {
        return Set.copyOf(advertised.keySet());
    }

    public List<Problem> problemsAnywhere() {
        return Stream.concat(
                        configuration.faults().stream().map(BgpConfiguration.Fault::problem),
                        new TreeMap<>(nodes).values().stream().flatMap(node -> node.problems().stream()))
                .distinct()
                .toList();
    }

    /** Why nobody announces the Service, given why layer 2 does not. Absent if some node advertises it. */
    public Optional<Silence> silence(Service service, Silence ofLayer2) {
        if (!isAskedFor(service)) {
            return Optional.of(ofLayer2);
        }
        Judge judge = judge(service);
        var reasons = new HashMap<String, String>();
        for (NodeBgp node : nodes.values()) {
            Routing routing = judge.on(node);
            if (routing instanceof Advertised) {
                return Optional.empty();
            }
            reasons.put(node.node().name(), routing.explanation());
        }
        return Optional.of(ofLayer2 instanceof Silence.NoAdvertisement ? new Silence.NotRouted(reasons) : ofLayer2);
    }

    public RouteChange replan() {
        var touched = new HashSet<Prefix>();
        var services = new HashSet<ServiceKey>();
        var begun = new HashSet<ServiceKey>();
        for (ServiceKey key : stale) {
            List<String> peersBefore = peersOf(key);
            replace(key, plan(key), touched);
            if (!peersBefore.equals(peersOf(key))) {
                services.add(key);
                if (peersBefore.isEmpty()) {
                    begun.add(key);
                }
            }
        }
        stale = new HashSet<>();
        return new RouteChange(rederive(touched), services, begun);
    }

    /** Withdrawals come last, so that traffic has a route all through a change of aggregation. */
    private Map<Prefix, Map<String, Attributes>> rederive(Set<Prefix> touched) {
        var changed = new LinkedHashMap<Prefix, Map<String, Attributes>>();
        var withdrawn = new ArrayList<Prefix>();
        // Thousands of prefixes have equal attributes, and can share one copy.
        var shared = new HashMap<Map<String, Attributes>, Map<String, Attributes>>();
        for (Prefix prefix : touched) {
            Map<String, Attributes> due = shared.computeIfAbsent(derive(prefix), Map::copyOf);
            if (!due.isEmpty() && !due.equals(routes.put(prefix, due))) {
                changed.put(prefix, due);
            } else if (due.isEmpty() && routes.remove(prefix) != null) {
                withdrawn.add(prefix);
            }
        }
        withdrawn.forEach(prefix -> changed.put(prefix, Map.of()));
        return changed;
    }

    private @Nullable Advertised plan(ServiceKey key) {
        dependOnOtherNodes.remove(key);
        NodeBgp here = nodes.get(nodeName);
        Optional<Service> service = catalog.service(key);
        if (here == null || service.isEmpty()) {
            return null;
        }
        Judge judge = judge(service.get());
        Routing routing = decide(judge, here);
        if (routing == Withheld.ONLY_TERMINATING
                || (routing instanceof Advertised && judge.onlyTerminatesOn(here.node()))) {
            dependOnOtherNodes.add(key);
        }
        return routing instanceof Advertised offers ? offers : null;
    }

    private Routing decide(Judge judge, NodeBgp node) {
        Routing alone = judge.on(node);
        return alone instanceof Advertised offers
                        && judge.onlyTerminatesOn(node.node())
                        && nodes.values().stream().anyMatch(other -> judge.isRelievedBy(other, offers))
                ? Withheld.ONLY_TERMINATING
                : alone;
    }

    private void replace(ServiceKey key, @Nullable Advertised now, Set<Prefix> touched) {
        Set<Prefix> before = prefixes(now == null ? advertised.remove(key) : advertised.put(key, now));
        Set<Prefix> after = prefixes(now);
        for (Prefix prefix : before) {
            if (!after.contains(prefix)) {
                offeredBy.computeIfPresent(prefix, (_, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
            }
        }
        for (Prefix prefix : after) {
            if (!before.contains(prefix)) {
                offeredBy.computeIfAbsent(prefix, _ -> new ArrayList<>(1)).add(key);
            }
        }
        touched.addAll(before);
        touched.addAll(after);
    }

    /** What each peer is due. Bandwidth adds up over Services; everything else merges. */
    private Map<String, Attributes> derive(Prefix prefix) {
        var due = new HashMap<String, Attributes>();
        for (ServiceKey key : offeredBy.getOrDefault(prefix, List.of())) {
            Advertised service = requireNonNull(advertised.get(key));
            for (String peer : service.peers()) {
                service.offers().stream()
                        .filter(offer -> offer.prefix().equals(prefix)
                                && offer.advertisement().goesTo(peer))
                        .map(Offer::attributes)
                        .reduce(Attributes::merge)
                        .ifPresent(attributes -> due.merge(
                                peer,
                                attributes,
                                (one, other) -> one.merge(other).withMegabits(one.megabits() + other.megabits())));
            }
        }
        return due;
    }

    private static Set<Prefix> prefixes(@Nullable Advertised service) {
        return service == null
                ? Set.of()
                : service.offers().stream().map(Offer::prefix).collect(toSet());
    }

    private boolean isAskedFor(Service service) {
        return !configuration.advertisements().isEmpty()
                && configuration
                        .pools()
                        .originOf(service, service.ingress())
                        .filter(pool -> configuration.covers(service, pool))
                        .isPresent();
    }

    private Judge judge(Service service) {
        return new Judge(service, catalog.slices(service.key()), ignoreExcludeLabel);
    }
}
