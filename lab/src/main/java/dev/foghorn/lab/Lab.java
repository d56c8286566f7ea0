package dev.foghorn.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.cluster.Cluster;
import dev.foghorn.lab.cluster.ControlPlane;
import dev.foghorn.lab.cluster.FoghornPod;
import dev.foghorn.lab.cluster.NewService;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.host.Network;
import dev.foghorn.lab.host.Repairs;
import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.host.Segment;
import dev.foghorn.lab.probe.Backend;
import dev.foghorn.lab.probe.Client;
import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.TextFiles;
import dev.foghorn.lab.support.Unchecked;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A dual-stack cluster and its neighbors, on 10.1.0.0/16 and 2001:db8:1::/64.
 *
 * <pre>
 *   control    backend    n1     n2     n3     client    observer
 *     .2         .9      .11    .12    .13      .200       .201
 *      └──────────┴───────┴──────┼──────┴────────┴──────────┘
 *                               lan
 * </pre>
 *
 * The backend is not a node, so it goes on serving whichever node fails. The observer only asks and listens, so no
 * answer that it hears was meant for its kernel. The hosts .1 and .3 are idle until a test starts a router on them.
 */
public final class Lab {
    private static final Path EXCLUSIONS = Path.of("/etc/metallb/excludel2.yaml");
    private static final int FIRST_NODE = 11;
    private static final int FIRST_CLIENT = 200;

    private final Network network = new Network();
    private final Repairs repairs = network.repairs();
    private final Segment lan = network.addSegment("lan");
    private final ControlPlane controlPlane = new ControlPlane(Host.ofThisProcess("control", 2, lan));
    private final Cluster cluster = new Cluster(controlPlane);
    private final FoghornPod controller = FoghornPod.controller(cluster, controlPlane.host());
    private final Host backend = new Host("backend", 9, lan);
    private final Client client = new Client("client", FIRST_CLIENT, lan);
    private final Client observer = new Client("observer", FIRST_CLIENT + 1, lan);
    private final List<Host> routerHosts = List.of(new Host("router", 1, lan), new Host("router2", 3, lan));
    private final List<Node> nodes;
    private int nextClient = FIRST_CLIENT + 2;

    /** Boots everything but Foghorn. A JVM can hold one lab. */
    public Lab(int nodeCount) {
        nodes = IntStream.range(0, nodeCount)
                .mapToObj(i -> new Node("n" + (i + 1), FIRST_NODE + i, lan, cluster))
                .toList();
        Backend.start(backend, nodes);
        nodes.forEach(node -> Backend.start(node, nodes));
        routerHosts.forEach(host -> host.run("echo 1 | tee /proc/sys/net/ipv[46]/fib_multipath_hash_policy"));
        repairs.forget();
    }

    public List<Node> nodes() {
        return nodes;
    }

    public Node node(String name) {
        return nodes.stream().filter(node -> node.name().equals(name)).findAny().orElseThrow();
    }

    public Client client() {
        return client;
    }

    public Client observer() {
        return observer;
    }

    public Host backend() {
        return backend;
    }

    /** Two more hosts on the LAN, .1 and .3, on which a test may start routers. */
    public List<Host> routerHosts() {
        return routerHosts;
    }

    public Segment lan() {
        return lan;
    }

    public ControlPlane controlPlane() {
        return controlPlane;
    }

    public Cluster cluster() {
        return cluster;
    }

    public FoghornPod controller() {
        return controller;
    }

    /** The controller and every speaker. */
    public List<FoghornPod> foghorn() {
        return Stream.concat(Stream.of(controller), nodes.stream().map(Node::speaker))
                .toList();
    }

    /** Starts whatever part of Foghorn is not running, and waits until all of it is ready. */
    public void startFoghorn() {
        foghorn().stream().filter(pod -> !pod.isRunning()).forEach(FoghornPod::start);
        foghorn().forEach(FoghornPod::awaitReady);
    }

    public void stopFoghorn() {
        foghorn().forEach(FoghornPod::stop);
    }

    /** The first that a test adds carries 10.2.0.0/16 and 2001:db8:2::/64, and so on. */
    public Segment addSegment(String name) {
        return network.addSegment(name);
    }

    /** A client that is on this segment alone. */
    public Client addClient(String name, Segment segment) {
        repairs.add(() -> nextClient--);
        return new Client(name, nextClient++, segment);
    }

    /** Writes the file of exclusions, which a speaker reads when it starts. */
    public void excludeInterfaces(String... patterns) {
        TextFiles.write(
                EXCLUSIONS,
                Stream.of(patterns)
                        .map("- '%s'\n"::formatted)
                        .collect(joining("", "announcedInterfacesToExclude:\n", "")));
        repairs.add(() -> Unchecked.run(() -> Files.deleteIfExists(EXCLUSIONS)));
    }

    /** Creates or replaces an IPAddressPool. */
    public void pool(String name, String... addresses) {
        apply("IPAddressPool", name, Stream.of(addresses).collect(joining("', '", "addresses: ['", "']")));
    }

    /** Creates or replaces an L2Advertisement, given the YAML of its spec. */
    public void advertise(String name, String spec) {
        apply("L2Advertisement", name, spec);
    }

    /** A dual-stack pool on the LAN, called {@code lan}. */
    public void lanPool() {
        pool("lan", "10.1.1.1-10.1.1.250", "2001:db8:1::1:1-2001:db8:1::1:ff");
    }

    /** The usual configuration: {@link #lanPool()}, and an advertisement called {@code lan} that limits nothing. */
    public void layer2() {
        lanPool();
        advertise("lan", "{}");
    }

    /** Begins to describe a Service whose endpoint is on the backend. */
    public NewService service(String name) {
        return new NewService(cluster, name, backend);
    }

    /** Waits until a question on the LAN gets exactly one answer, and returns the node whose MAC that gives. */
    public Node holder(IpAddress address) {
        return Await.value(
                "exactly one node answers for " + address,
                () -> Optional.of(observer.whoHas(address))
                        .filter(macs -> macs.size() == 1)
                        .flatMap(macs -> nodes.stream()
                                .filter(node -> node.owns(macs.getFirst()))
                                .findAny()));
    }

    /** The nodes in MetalLB's order for this address, its choice first. */
    public List<Node> ranking(IpAddress address) {
        MessageDigest sha256 = Unchecked.get(() -> MessageDigest.getInstance("SHA-256"));
        return nodes.stream()
                .sorted(comparing(
                        node -> sha256.digest((node.name() + "#" + address).getBytes(UTF_8)), Arrays::compareUnsigned))
                .toList();
    }

    /**
     * Returns to a running Foghorn with no configuration and empty logs. Foghorn is started afresh only if a process or
     * a link was touched, since speakers remember such things.
     */
    public void reset() {
        boolean afresh = repairs.areNeeded() || !foghorn().stream().allMatch(FoghornPod::isRunning);
        if (afresh) {
            foghorn().forEach(FoghornPod::kill);
            repairs.carryOut();
            controlPlane.awaitReady();
        }
        cluster.deleteApplied();
        nodes.forEach(Node::restoreObject);
        if (afresh) {
            cluster.deleteLeftovers();
        }
        Await.until("no ServiceL2Status is left", () -> cluster.l2Statuses().isEmpty());
        Await.until(
                "no ServiceBGPStatus is left",
                () -> cluster.list("ServiceBGPStatus").isEmpty());
        client.forgetNeighbors();
        Sandbox.emptyLogs();
        startFoghorn();
    }

    /** Saves the logs and the cluster's objects where they outlive the lab, and returns that folder. */
    public Path keepEvidence(String name) {
        String objects;
        try {
            objects = cluster.dump();
        } catch (KubernetesClientException e) {
            objects = "# The API server did not answer: " + e.getMessage();
        }
        TextFiles.write(Sandbox.LOGS.resolve("objects.yaml"), objects);
        return Sandbox.keepLogs(name);
    }

    private void apply(String kind, String name, String spec) {
        cluster.apply("""
                apiVersion: metallb.io/v1beta1
                kind: %s
                metadata: {name: %s}
                spec:
                %s""".formatted(kind, name, spec.indent(2)));
    }
}
