package dev.foghorn.kube;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.EndpointSlice.Endpoints;
import dev.foghorn.core.cluster.Namespace;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.Service.FamilyPolicy;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.cluster.ServiceAnnotation;
import dev.foghorn.core.cluster.ServiceKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reduces Kubernetes' own kinds to {@code core} records. */
public final class ClusterQueries {
    private static final String SERVICE_NAME_LABEL = "kubernetes.io/service-name";

    private ClusterQueries() {}

    /** LoadBalancer Services of every class, and former ones that still carry the pool annotation. */
    public static Query<Service> services() {
        return Query.ofSome(
                Resource.SERVICES,
                object -> Optional.of(service(object))
                        .filter(service -> service.spec().loadBalancer()
                                || service.allocatedFrom().isPresent()));
    }

    /** The slices of Services that have a cluster IP, as every LoadBalancer does. */
    public static Query<EndpointSlice> endpointSlices() {
        return Query.of(Resource.ENDPOINT_SLICES, ClusterQueries::endpointSlice)
                .labelled(SERVICE_NAME_LABEL + ",!service.kubernetes.io/headless");
    }

    public static Query<Node> nodes() {
        return Query.of(Resource.NODES, ClusterQueries::node);
    }

    public static Query<Namespace> namespaces() {
        return Query.of(
                Resource.NAMESPACES,
                object -> new Namespace(
                        object.metadata().text("name"), object.metadata().textMap("labels")));
    }

    /** An object that has not been created yet counts as the youngest. */
    static Instant created(Json object) {
        String timestamp = object.metadata().text("creationTimestamp");
        return timestamp.isEmpty() ? Instant.MAX : Instant.parse(timestamp);
    }

    private static Service service(Json object) {
        Json metadata = object.metadata();
        return new Service(
                new ServiceKey(metadata.text("namespace").intern(), metadata.text("name")),
                metadata.text("uid"),
                metadata.text("resourceVersion"),
                created(object),
                metadata.textMap("labels"),
                metadata.textMap("annotations", ServiceAnnotation::isOfInterest),
                serviceSpec(object.get("spec")),
                addresses(object.get("status").get("loadBalancer").list("ingress", entry -> entry.text("ip"))));
    }

    private static Service.Spec serviceSpec(Json spec) {
        List<String> clusterIps =
                spec.get("clusterIPs").isPresent() ? spec.texts("clusterIPs") : List.of(spec.text("clusterIP"));
        return new Service.Spec(
                spec.text("type").equals("LoadBalancer"),
                spec.text("loadBalancerClass"),
                spec.text("loadBalancerIP"),
                List.copyOf(clusterIps.stream()
                        .filter(ip -> !ip.isEmpty() && !ip.equals("None"))
                        .map(ip -> ip.contains(":") ? Family.IPV6 : Family.IPV4)
                        .toList()),
                switch (spec.text("ipFamilyPolicy")) {
                    case "PreferDualStack" -> FamilyPolicy.PREFER_DUAL_STACK;
                    case "RequireDualStack" -> FamilyPolicy.REQUIRE_DUAL_STACK;
                    default -> FamilyPolicy.SINGLE_STACK;
                },
                spec.text("externalTrafficPolicy").equals("Local") ? TrafficPolicy.LOCAL : TrafficPolicy.CLUSTER,
                spec.textMap("selector"),
                spec.list("ports", ClusterQueries::port));
    }

    private static Service.Port port(Json port) {
        String protocol = port.text("protocol");
        return new Service.Port(protocol.isEmpty() ? "TCP" : protocol.intern(), (int) port.number("port"));
    }

    private static EndpointSlice endpointSlice(Json object) {
        Json metadata = object.metadata();
        var counts = new HashMap<Endpoints, Integer>();
        for (Json endpoint : object.list("endpoints")) {
            Json conditions = endpoint.get("conditions");
            boolean ready = conditions.flag("ready", true);
            String node = endpoint.text("nodeName").intern();
            counts.merge(
                    new Endpoints(
                            node, ready, conditions.flag("serving", ready), conditions.flag("terminating", false), 1),
                    1,
                    Integer::sum);
        }
        var endpoints = new HashSet<Endpoints>();
        counts.forEach((one, count) ->
                endpoints.add(new Endpoints(one.node(), one.ready(), one.serving(), one.terminating(), count)));
        return new EndpointSlice(
                new ServiceKey(
                        metadata.text("namespace").intern(),
                        metadata.get("labels").text(SERVICE_NAME_LABEL)),
                metadata.text("name"),
                Arrays.stream(Family.values())
                        .filter(family -> family.toString().equals(object.text("addressType")))
                        .findFirst(),
                Set.copyOf(endpoints));
    }

    private static Node node(Json object) {
        Json metadata = object.metadata();
        Json status = object.get("status");
        return new Node(
                metadata.text("name").intern(),
                metadata.text("uid"),
                metadata.textMap("labels"),
                metadata.textMap("annotations", key -> key.startsWith("foghorn.dev/")),
                ofType(status, "conditions", "Ready", "status").contains("True"),
                ofType(status, "conditions", "NetworkUnavailable", "status").contains("True"),
                addresses(ofType(status, "addresses", "InternalIP", "address")),
                addresses(ofType(status, "addresses", "ExternalIP", "address")));
    }

    /** One field of each element of a list that has the given {@code type}. */
    private static List<String> ofType(Json parent, String list, String type, String field) {
        return parent.list(list).stream()
                .filter(item -> item.text("type").equals(type))
                .map(item -> item.text(field))
                .toList();
    }

    private static List<IpAddress> addresses(List<String> texts) {
        return List.copyOf(
                texts.stream().map(IpAddress::parse).flatMap(Optional::stream).toList());
    }
}
