package dev.foghorn.core.route;

import static dev.foghorn.core.address.Family.IPV4;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.EndpointSlice.Endpoints;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.BgpConfiguration;
import dev.foghorn.core.config.BgpManifests;
import dev.foghorn.core.config.ConfigObject;
import dev.foghorn.core.election.Layer2Planner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A cluster as node n1's planner sees it, and the routes that result from applying each change that it reports. */
final class RoutedCluster {
    final BgpManifests make = new BgpManifests();
    final Map<Prefix, Map<String, Attributes>> routes = new HashMap<>();

    private final Layer2Planner catalog = new Layer2Planner(false);
    final RoutePlanner planner = new RoutePlanner("n1", false, catalog);
    private BgpConfiguration configuration = BgpConfiguration.EMPTY;

    RoutedCluster() {
        put(BgpManifests.node("n1", "a"));
        put(BgpManifests.node("n2", "a"));
    }

    /** Always with the pool 192.0.2.0/24 and the peers {@code a}, for every node, and {@code b}, for rack a. */
    void configure(ConfigObject... advertisements) {
        var objects = new ArrayList<>(List.of(advertisements));
        objects.addAll(List.of(
                make.pool("p", "192.0.2.0/24"), make.peer("a"), make.peer("b", "peerAddress=10.0.0.2 nodes=rack:a")));
        configuration = BgpManifests.load(BgpConfiguration.EMPTY, objects);
        planner.configure(configuration);
    }

    void put(Node node) {
        catalog.put(node);
        planner.nodesChanged();
    }

    Service expose(String name, String address, TrafficPolicy policy) {
        var spec = new Service.Spec(
                true, "", "", List.of(IPV4), Service.FamilyPolicy.SINGLE_STACK, policy, Map.of(), List.of());
        var service = new Service(
                key(name),
                name,
                "1",
                Instant.EPOCH,
                Map.of("app", name),
                Map.of(),
                spec,
                List.of(IpAddress.of(address)));
        catalog.put(service);
        return service;
    }

    void delete(String name) {
        catalog.service(key(name)).ifPresent(catalog::remove);
    }

    void endpoints(String name, Endpoints... endpoints) {
        catalog.put(new EndpointSlice(key(name), name, Optional.of(IPV4), Set.copyOf(List.of(endpoints))));
    }

    RouteChange replan() {
        planner.servicesChanged(catalog.replan().services());
        RouteChange change = planner.replan();
        routes.putAll(change.routes());
        routes.values().removeIf(Map::isEmpty);
        return change;
    }

    Map<Prefix, Map<String, Attributes>> fromScratch() {
        var fresh = new RoutePlanner("n1", false, catalog);
        fresh.configure(configuration);
        return fresh.replan().routes();
    }

    static ServiceKey key(String name) {
        return new ServiceKey("default", name);
    }

    static Endpoints ready(String node, int count) {
        return new Endpoints(node, true, true, false, count);
    }

    static Endpoints terminating(String node) {
        return new Endpoints(node, false, true, true, 1);
    }
}
