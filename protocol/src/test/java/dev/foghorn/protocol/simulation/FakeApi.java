package dev.foghorn.protocol.simulation;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.EndpointSlice.Endpoints;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.Service.FamilyPolicy;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.Configuration;
import dev.foghorn.core.config.L2Advertisement;
import dev.foghorn.core.config.Metadata;
import dev.foghorn.core.config.PoolSpec;
import dev.foghorn.core.config.Scope;
import dev.foghorn.core.link.Link;
import dev.foghorn.core.status.StatusObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The cluster's objects. A speaker's watch catches up with a kind by comparing, as it would after a relist. */
final class FakeApi {
    /** Nodes with this label are preferred. */
    static final String PREFERRED = "preferred";

    static final class Kind<T> {
        final SortedMap<String, T> objects = new TreeMap<>();
        private final Runnable changed;

        Kind(Runnable changed) {
            this.changed = changed;
        }

        void put(String name, T object) {
            if (!object.equals(objects.put(name, object))) {
                changed.run();
            }
        }

        void remove(String name) {
            if (objects.remove(name) != null) {
                changed.run();
            }
        }
    }

    final Kind<Node> nodes;
    final Kind<Service> services;
    final Kind<EndpointSlice> slices;
    final Kind<StatusObject> statuses;
    final Kind<List<Link>> speakers;
    final Configuration configuration = Configuration.load(List.of(
            new PoolSpec(
                    metadata("IPAddressPool"), List.of("10.1.64.0/18", "2001:db8::/64"), true, false, Optional.empty()),
            new L2Advertisement(
                    metadata("L2Advertisement"),
                    Scope.EVERYTHING,
                    List.of(),
                    List.of(new L2Advertisement.Preference(1, Selector.of(PREFERRED, "yes"))))));

    String host = Lan.OUTSIDE;
    boolean up = true;
    boolean hasSpeakerCrd = true;
    long writes;
    private long version;

    FakeApi(Runnable changed) {
        nodes = new Kind<>(changed);
        services = new Kind<>(changed);
        slices = new Kind<>(changed);
        statuses = new Kind<>(changed);
        speakers = new Kind<>(changed);
    }

    private static Metadata metadata(String kind) {
        return new Metadata(
                new ObjectRef("metallb.io/v1beta1", kind, "metallb-system", "lan", kind), Instant.EPOCH, Map.of());
    }

    void expose(String name, TrafficPolicy policy, List<IpAddress> addresses) {
        var families = addresses.stream().map(IpAddress::family).toList();
        var spec =
                new Service.Spec(true, "", "", families, FamilyPolicy.PREFER_DUAL_STACK, policy, Map.of(), List.of());
        services.put(
                name,
                new Service(
                        new ServiceKey("default", name),
                        name,
                        "1",
                        Instant.EPOCH,
                        Map.of(),
                        Map.of(),
                        spec,
                        addresses));
    }

    void runPods(String service, List<String> onNodes) {
        var endpoints = onNodes.stream()
                .map(node -> new Endpoints(node, true, true, false, 1))
                .collect(Collectors.toSet());
        for (IpAddress address : services.objects.get(service).ingress()) {
            String name = service + "-" + address.family();
            slices.put(
                    name,
                    new EndpointSlice(
                            new ServiceKey("default", service), name, Optional.of(address.family()), endpoints));
        }
    }

    /** Returns the object of that name afterwards, which is somebody else's if there was one already. */
    StatusObject create(ServiceKey service, ObjectRef node) {
        writes++;
        if (!statuses.objects.containsKey(service.name())) {
            String next = Long.toString(++version);
            statuses.put(
                    service.name(),
                    new StatusObject(
                            service.name(), "uid-" + next, next, service, node.name(), node.uid(), Optional.empty()));
        }
        return statuses.objects.get(service.name());
    }

    /** Conditional on the version. Returns the object of that name afterwards. */
    Optional<StatusObject> fill(StatusObject object, List<String> details) {
        writes++;
        if (object.equals(statuses.objects.get(object.name()))) {
            statuses.put(
                    object.name(),
                    new StatusObject(
                            object.name(),
                            object.uid(),
                            Long.toString(++version),
                            object.service(),
                            object.node(),
                            object.owner(),
                            Optional.of(details)));
        }
        return Optional.ofNullable(statuses.objects.get(object.name()));
    }

    void delete(StatusObject object) {
        writes++;
        StatusObject present = statuses.objects.get(object.name());
        if (present != null && present.uid().equals(object.uid())) {
            statuses.remove(object.name());
        }
    }
}
