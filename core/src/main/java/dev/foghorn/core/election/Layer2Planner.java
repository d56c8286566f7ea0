package dev.foghorn.core.election;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Catalog;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.Configuration;
import dev.foghorn.core.config.L2Advertisement;
import dev.foghorn.core.election.Prospect.Unwanted;
import dev.foghorn.core.election.Prospect.Wanted;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Works out the sharing groups and their candidates. Tell it what changed, then {@link #replan}: the result depends
 * only on the objects as they now are, and the work only on what the changes touch.
 */
public final class Layer2Planner implements Catalog {
    static final String EXCLUDE_LABEL = "node.kubernetes.io/exclude-from-external-load-balancers";

    private final boolean ignoreExcludeLabel;
    private final Map<String, Node> nodes = new HashMap<>();
    private final Map<ServiceKey, Service> services = new HashMap<>();
    private final Map<ServiceKey, List<EndpointSlice>> slices = new HashMap<>();
    private Configuration configuration = Configuration.EMPTY;

    private final Map<List<L2Advertisement>, Audience> audiences = new HashMap<>();
    private final Map<ServiceKey, Prospect> prospects = new HashMap<>();
    private final Sharing sharing = new Sharing();
    private Set<ServiceKey> stale = new HashSet<>();
    private boolean nodesChanged;

    public Layer2Planner(boolean ignoreExcludeLabel) {
        this.ignoreExcludeLabel = ignoreExcludeLabel;
    }

    public void configure(Configuration next) {
        configuration = next;
        audiences.clear();
        stale.addAll(services.keySet());
    }

    public void put(Node node) {
        nodes.put(node.name(), node);
        nodesChanged = true;
    }

    public void remove(Node node) {
        nodes.remove(node.name());
        nodesChanged = true;
    }

    /** Takes a Service that this load balancer serves. */
    public void put(Service service) {
        services.put(service.key(), service);
        stale.add(service.key());
    }

    public void remove(Service service) {
        services.remove(service.key());
        stale.add(service.key());
    }

    public void put(EndpointSlice slice) {
        remove(slice);
        slices.computeIfAbsent(slice.service(), _ -> new ArrayList<>(1)).add(slice);
    }

    public void remove(EndpointSlice slice) {
        slices.computeIfPresent(slice.service(), (_, all) -> {
            all.removeIf(other -> other.name().equals(slice.name()));
            return all.isEmpty() ? null : all;
        });
        if (services.containsKey(slice.service())) {
            stale.add(slice.service());
        }
    }

    public PlanChange replan() {
        // Most changes to a Node alter no audience, and then no Service needs another look.
        if (nodesChanged
                && audiences.entrySet().removeIf(known -> !known.getValue().equals(audience(known.getKey())))) {
            stale.addAll(services.keySet());
        }
        nodesChanged = false;
        for (ServiceKey key : stale) {
            Prospect prospect = prospects.compute(
                    key, (_, _) -> service(key).flatMap(this::prospect).orElse(null));
            sharing.set(
                    key,
                    prospect instanceof Wanted wanted && !wanted.candidates().isEmpty() ? wanted : null);
        }
        PlanChange change = sharing.regroup(stale);
        stale = new HashSet<>();
        return change;
    }

    @Override
    public Collection<Node> nodes() {
        return Collections.unmodifiableCollection(nodes.values());
    }

    @Override
    public Set<ServiceKey> serviceKeys() {
        return Collections.unmodifiableSet(services.keySet());
    }

    @Override
    public List<EndpointSlice> slices(ServiceKey key) {
        return Collections.unmodifiableList(slices.getOrDefault(key, List.of()));
    }

    @Override
    public Optional<Service> service(ServiceKey key) {
        return Optional.ofNullable(services.get(key));
    }

    /** Whether the Service is in a sharing group. */
    public boolean isPlanned(ServiceKey key) {
        return prospects.get(key) instanceof Wanted wanted
                && !wanted.candidates().isEmpty();
    }

    /**
     * Why nobody announces the Service, given the reasons of any candidates that the plan has for it. Absent for a
     * Service with no address.
     */
    public Optional<Silence> silence(ServiceKey key, Map<String, Verdict> ofCandidates) {
        return Optional.ofNullable(prospects.get(key)).map(prospect -> switch (prospect) {
            case Unwanted(Silence why) -> why;
            case Wanted wanted -> {
                var verdicts = new HashMap<>(wanted.audience().refused());
                wanted.audience().candidates().keySet().forEach(node -> verdicts.put(node, Verdict.NO_LOCAL_ENDPOINT));
                verdicts.putAll(ofCandidates);
                List<List<String>> lacking = wanted.candidates().entrySet().stream()
                        .filter(each -> verdicts.get(each.getKey()) == Verdict.NO_USABLE_LINK)
                        .map(each -> each.getValue().interfaces().names())
                        .toList();
                yield new Silence.NoNode(verdicts, Interfaces.anyOf(lacking));
            }
        });
    }

    private Optional<Prospect> prospect(Service service) {
        List<IpAddress> addresses =
                List.copyOf(service.ingress().stream().distinct().toList());
        return addresses.isEmpty() ? Optional.empty() : Optional.of(prospect(service, addresses));
    }

    private Prospect prospect(Service service, List<IpAddress> addresses) {
        List<L2Advertisement> advertisements = configuration.l2AdvertisementsFor(service, addresses);
        if (advertisements.isEmpty()) {
            return new Unwanted(configuration
                    .pools()
                    .originOf(service, addresses)
                    .<Silence>map(pool -> new Silence.NoAdvertisement(pool.name()))
                    .orElseGet(Silence.NoPool::new));
        }
        for (L2Advertisement advertisement : advertisements) {
            if (service.hasSharingAnnotation()
                    && !advertisement.scope().serviceSelectors().isEmpty()) {
                return new Unwanted(new Silence.SharedUnderServiceSelectors(
                        advertisement.metadata().ref().name()));
            }
        }
        var backends = new Backends(slices.getOrDefault(service.key(), List.of()), addresses);
        if (!backends.anyUsable()) {
            return new Unwanted(new Silence.NoEndpoints());
        }
        Audience audience = audiences.computeIfAbsent(advertisements, this::audience);
        boolean local = service.spec().trafficPolicy() == TrafficPolicy.LOCAL;
        return new Wanted(addresses, audience, local ? backends.narrow(audience.candidates()) : audience.candidates());
    }

    private Audience audience(List<L2Advertisement> advertisements) {
        return Audience.of(advertisements, nodes.values(), ignoreExcludeLabel);
    }
}
