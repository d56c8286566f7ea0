package dev.foghorn.core.election;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.EndpointSlice.Endpoints;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.Service.FamilyPolicy;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.ConfigObject;
import dev.foghorn.core.config.Configuration;
import dev.foghorn.core.config.L2Advertisement;
import dev.foghorn.core.config.Metadata;
import dev.foghorn.core.config.PoolSpec;
import dev.foghorn.core.config.Scope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A planner, the groups that its changes add up to, and short ways to write its inputs. */
final class Plan {
    final Layer2Planner planner = new Layer2Planner(false);
    private final Set<SharingGroup> groups = new HashSet<>();

    static Configuration configuration(L2Advertisement... advertisements) {
        var objects = new ArrayList<ConfigObject>(List.of(advertisements));
        objects.add(new PoolSpec(
                metadata("IPAddressPool", "lan"),
                List.of("192.0.2.0/24", "2001:db8::/64"),
                true,
                false,
                Optional.empty()));
        return Configuration.load(objects);
    }

    static L2Advertisement advertisement(String name, Scope scope, String... interfaces) {
        return new L2Advertisement(metadata("L2Advertisement", name), scope, List.of(interfaces), List.of());
    }

    static Node node(String name, String... labels) {
        var byKey = new HashMap<String, String>();
        Stream.of(labels).forEach(label -> byKey.put(label, "yes"));
        return new Node(name, name, byKey, Map.of(), true, false, List.of(), List.of());
    }

    static Service service(String name, TrafficPolicy policy, Map<String, String> annotations, List<String> addresses) {
        List<IpAddress> ingress = addresses.stream().map(IpAddress::of).toList();
        var spec = new Service.Spec(
                true,
                "",
                "",
                ingress.stream().map(IpAddress::family).toList(),
                FamilyPolicy.PREFER_DUAL_STACK,
                policy,
                Map.of(),
                List.of());
        return new Service(key(name), name, "1", Instant.EPOCH, Map.of(), annotations, spec, ingress);
    }

    static EndpointSlice slice(String service, Family family, Endpoints... endpoints) {
        return new EndpointSlice(key(service), service + family, Optional.of(family), Set.copyOf(List.of(endpoints)));
    }

    static Endpoints ready(String node) {
        return new Endpoints(node, true, true, false, 1);
    }

    static Endpoints terminating(String node) {
        return new Endpoints(node, false, true, true, 1);
    }

    static ServiceKey key(String name) {
        return new ServiceKey("default", name);
    }

    private static Metadata metadata(String kind, String name) {
        return new Metadata(
                new ObjectRef("metallb.io/v1beta1", kind, "metallb-system", name, name), Instant.EPOCH, Map.of());
    }

    PlanChange replan() {
        PlanChange change = planner.replan();
        for (SharingGroup removed : change.removed()) {
            if (!groups.remove(removed)) {
                throw new AssertionError("removed, but never added: " + removed);
            }
        }
        groups.addAll(change.added());
        return change;
    }

    Set<SharingGroup> groups() {
        replan();
        return groups;
    }

    String whyNot(String service) {
        replan();
        return planner.silence(key(service), Map.of()).orElseThrow().notice().message();
    }
}
