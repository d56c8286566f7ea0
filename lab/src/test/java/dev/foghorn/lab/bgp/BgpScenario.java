package dev.foghorn.lab.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.lab.support.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.Scenario;
import dev.foghorn.lab.cluster.NewService;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.router.Route;
import dev.foghorn.lab.router.Router;
import dev.foghorn.lab.router.Sessions;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** A test with routers. The nodes are AS 64501, and the client reaches the pool {@code routed} through the first router. */
abstract class BgpScenario extends Scenario {
    static final long NODE_AS = 64501;
    static final IpAddress V4 = IpAddress.of("198.51.100.7");
    static final IpAddress V6 = IpAddress.of("2001:db8:100::7");
    static final Prefix HOST_V4 = new Prefix(V4, 32);
    static final Prefix HOST_V6 = new Prefix(V6, 128);
    static final Prefix BLOCK_V4 = new Prefix(V4, 24);

    /** Slow enough to survive a machine that is busy with other work. */
    static final String PATIENT_BFD = "{receiveInterval: 100, transmitInterval: 100, detectMultiplier: 15}";

    Node n1;
    Node n2;
    Node n3;
    Host routerHost;
    Host secondRouterHost;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void routeThePool() {
        n1 = lab.node("n1");
        n2 = lab.node("n2");
        n3 = lab.node("n3");
        routerHost = lab.routerHosts().get(0);
        secondRouterHost = lab.routerHosts().get(1);
        lab.client()
                .run("ip route replace %s via %s; ip route replace 2001:db8:100::/64 via %s; ip -6 route flush cache"
                        .formatted(BLOCK_V4, routerHost.address(IPV4), routerHost.address(IPV6)));
        lab.pool("routed", BLOCK_V4.toString(), "2001:db8:100::/64");
    }

    @AfterEach
    void closeRouters() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    <T extends AutoCloseable> T untilTheEnd(T resource) {
        opened.push(resource);
        return resource;
    }

    Sessions fromNodes(Family family) {
        return new Sessions().from(lab.nodes(), family, NODE_AS);
    }

    Router start(Router.Kind kind, Sessions sessions) {
        return start(kind, routerHost, sessions);
    }

    Router start(Router.Kind kind, Host host, Sessions sessions) {
        return untilTheEnd(kind.on(host)).start(sessions);
    }

    /** BIRD, with an IPv4 session from every node to a BGPPeer of its host's name. */
    Router birdOn(Host host) {
        Router router = start(Router.Kind.BIRD, host, fromNodes(IPV4));
        peer(router);
        return router;
    }

    /** Creates or replaces the router's BGPPeer: eBGP over IPv4, unless a field such as {@code holdTime: 9s} says otherwise. */
    void peer(Router router, String... fields) {
        peer(router.host().name(), "{}", router.host().address(IPV4), fields);
    }

    void peer(String name, String annotations, IpAddress address, String... fields) {
        var spec = new LinkedHashMap<String, String>();
        Stream.concat(
                        Stream.of(
                                "myASN: " + NODE_AS,
                                "peerASN: " + Sessions.ROUTER_AS,
                                "peerAddress: '" + address + "'"),
                        Stream.of(fields))
                .forEach(field -> spec.put(field.substring(0, field.indexOf(':')), field));
        spec.values().removeIf(field -> field.endsWith(": null"));
        lab.cluster()
                .apply(
                        "apiVersion: metallb.io/v1beta2\nkind: BGPPeer\nmetadata: {name: %s, annotations: %s}\nspec: {%s}"
                                .formatted(name, annotations, String.join(", ", spec.values())));
    }

    void advertise(String name, String spec) {
        apply("BGPAdvertisement", "{name: " + name + "}", spec);
    }

    void apply(String kind, String metadata, String spec) {
        lab.cluster()
                .apply("apiVersion: metallb.io/v1beta1\nkind: %s\nmetadata: %s\nspec: %s"
                        .formatted(kind, metadata, spec));
    }

    void secret(String name, String password) {
        lab.cluster()
                .apply(
                        "apiVersion: v1\nkind: Secret\nmetadata: {name: %s}\ntype: kubernetes.io/basic-auth\ndata: {password: %s}"
                                .formatted(name, Base64.getEncoder().encodeToString(password.getBytes(UTF_8))));
    }

    NewService web() {
        return lab.service("web").requesting(V4.toString());
    }

    NewService dualStackWeb() {
        return lab.service("web").dualStack().requesting(V4 + "," + V6);
    }

    static String selecting(Node... nodes) {
        return "nodeSelectors: [" + only(nodes) + "]";
    }

    /** The node that each of the router's paths leads to, in order of name. */
    List<Node> via(Router router, Prefix prefix) {
        return router.routes(prefix).stream()
                .map(route -> lab.nodes().stream()
                        .filter(node -> node.links().stream()
                                .anyMatch(link -> List.of(link.address(IPV4), link.address(IPV6), link.linkLocal())
                                        .contains(route.nextHop())))
                        .findAny()
                        .orElseThrow(() -> new AssertionError("no node has the next hop of " + route)))
                .sorted(Comparator.comparing(Node::name))
                .toList();
    }

    void awaitVia(Router router, Prefix prefix, Node... nodes) {
        eventually(() ->
                assertThat(via(router, prefix)).as("the paths to %s", prefix).containsExactly(nodes));
    }

    void awaitEveryNode(Router router, Prefix... prefixes) {
        Stream.of(prefixes).forEach(prefix -> awaitVia(router, prefix, n1, n2, n3));
    }

    /** Waits until all three nodes' paths satisfy the assertions. */
    void awaitPaths(Router router, Prefix prefix, Consumer<Route> assertions) {
        eventually(() -> assertThat(router.routes(prefix)).hasSize(3).allSatisfy(assertions));
    }

    /** The nodes that sixty new connections enter the cluster by. */
    Set<String> entryNodes(IpAddress address) {
        return LongStream.range(0, 60)
                .mapToObj(_ -> lab.client().fetch(address).node())
                .collect(toSet());
    }

    /** The session as the node's Speaker object shows it. */
    JsonNode session(Node node, String peer) {
        return status("Speaker", node.name())
                .path("bgpSessions")
                .valueStream()
                .filter(session -> session.path("peer").asString().equals(peer))
                .findAny()
                .orElse(MissingNode.getInstance());
    }

    void awaitSession(Node node, String peer, String field, String... fragments) {
        eventually(() -> assertThat(session(node, peer).path(field).toString()).contains(fragments));
    }

    /** Each ServiceBGPStatus, in the form {@code web n1 [router]}. */
    List<String> bgpStatuses() {
        return statuses("ServiceBGPStatus").values().stream()
                .map(status -> String.join(
                        " ",
                        status.path("serviceName").asString(""),
                        status.path("node").asString(""),
                        status.path("peers")
                                .valueStream()
                                .map(JsonNode::asString)
                                .toList()
                                .toString()))
                .sorted()
                .toList();
    }

    String configurationErrors(Node node) {
        return status("ConfigurationState", "speaker-" + node.name())
                .path("errorSummary")
                .asString("");
    }

    private JsonNode status(String kind, String name) {
        return statuses(kind).getOrDefault(name, MissingNode.getInstance());
    }

    private Map<String, JsonNode> statuses(String kind) {
        return lab.cluster().list(kind).stream()
                .collect(toMap(
                        object -> object.getMetadata().getName(),
                        object -> JsonMapper.shared()
                                .valueToTree(object.getAdditionalProperties())
                                .path("status")));
    }

    /** Gives a host a further address until the test ends. */
    static void addAddress(Host host, String cidr) {
        host.run("ip address add %s dev eth0".formatted(cidr));
        host.repairs().add(() -> host.run("ip address delete %s dev eth0".formatted(cidr)));
    }
}
