package dev.foghorn.lab.benchmark;

import static dev.foghorn.core.address.Family.IPV4;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.Lab;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.router.Router;
import dev.foghorn.lab.router.Sessions;
import dev.foghorn.lab.router.Sessions.Feature;
import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Times BGP on one node, against BIRD. The router's own clock says when it had each route. */
public final class BgpBenchmark {
    private static final Pattern TIMESTAMP = Pattern.compile("\\d{10}\\.\\d{6}");
    private static final Pattern FULL_COLLECTION = Pattern.compile("Pause Full \\(Diagnostic.* ([\\d.]+)ms");
    private static final Prefix POOL = Prefix.of("198.18.0.0/16");
    private static final int MOVES = 30;
    private static final int FRESH_PEERS = 5;
    private static final int COLLECTIONS = 10;

    private final Lab lab = new Lab(1);
    private final Node node = lab.nodes().getFirst();
    private final Router router = Router.Kind.BIRD.on(lab.routerHosts().getFirst());
    private final Sessions sessions =
            new Sessions().from(List.of(node), IPV4, 64501).with(Feature.BFD);

    private BgpBenchmark() {}

    /** The one argument is the number of Services. */
    public static void main(String[] arguments) {
        try {
            new BgpBenchmark().run(arguments.length == 0 ? 10_000 : Integer.parseInt(arguments[0]));
        } catch (RuntimeException | AssertionError e) {
            System.out.println("Failed: " + e + "\nThe logs are in " + Sandbox.keepLogs("bgp-benchmark"));
            System.exit(1);
        }
        System.exit(0);
    }

    private void run(int services) {
        node.proxy().kill();
        node.speaker()
                .useVariable(
                        "FOGHORN_JAVA_OPTS",
                        System.getenv().getOrDefault("FOGHORN_JAVA_OPTS", "") + " -Xlog:gc:stderr");
        lab.startFoghorn();
        router.start(sessions);
        lab.pool("routed", POOL.toString());
        lab.cluster().apply("""
                apiVersion: metallb.io/v1beta1
                kind: BGPAdvertisement
                metadata: {name: all}
                ---
                apiVersion: metallb.io/v1beta1
                kind: BFDProfile
                metadata: {name: fast}
                spec: {receiveInterval: 50, transmitInterval: 50}
                ---
                apiVersion: metallb.io/v1beta2
                kind: BGPPeer
                metadata: {name: router}
                spec: {myASN: 64501, peerASN: 64500, peerAddress: %s, bfdProfile: fast}
                """.formatted(router.host().address(IPV4)));
        endpointToRouter();
        fill(services);
        freshPeer(services);
        collections();
    }

    private void endpointToRouter() {
        Service web = lab.service("moving").local().on(node).expose();
        String show = "show route " + new Prefix(web.address(), IPV4.bits());
        var toAnswer = new ArrayList<Double>();
        var toRouter = new ArrayList<Double>();
        for (int i = 0; i < MOVES; i++) {
            web.moveEndpointsTo(lab.backend());
            Await.until("the route is gone", () -> times(show).isEmpty() && router.established() == 1);
            Await.sleep(Duration.ofMillis(150));
            double start = millis();
            web.moveEndpointsTo(node);
            toAnswer.add(millis() - start);
            Await.sleep(Duration.ofMillis(100));
            toRouter.add(
                    Await.value("the route is back", () -> times(show).stream().findFirst()) - start);
        }
        web.delete();
        print("Endpoint change to the API server's answer", toAnswer);
        print("Endpoint change to the router", toRouter);
    }

    /** Foghorn is stopped and the addresses are written for it, which halves the API server's work. */
    private void fill(int services) {
        lab.stopFoghorn();
        try (var workers = Executors.newFixedThreadPool(8)) {
            IntStream.range(0, services)
                    .forEach(i -> workers.execute(() -> lab.service("s" + i)
                            .expose()
                            .assign(new IpAddress(IPV4, 0, POOL.network().low() + i))));
        }
        node.speaker().start();
        awaitRoutes(services);
        for (int writes = -1; writes != lab.cluster().writes().size(); Await.sleep(Duration.ofSeconds(3))) {
            writes = lab.cluster().writes().size();
        }
    }

    private void freshPeer(int services) {
        var took = new ArrayList<Double>();
        for (int i = 0; i < FRESH_PEERS; i++) {
            router.close();
            router.start(sessions);
            awaitRoutes(services);
            took.add(Collections.max(times("show route where source = RTS_BGP"))
                    - times("show protocols \"from_*\"").getFirst());
        }
        print("Session established to " + services + " routes at a fresh peer", took);
    }

    private void collections() {
        Await.until("BFD is up", () -> router.bfdSessionsUp() == 1);
        Await.sleep(Duration.ofSeconds(2));
        long before = losses();
        for (int i = 0; i < COLLECTIONS; i++) {
            Shell.run("%s/bin/jcmd %d GC.run"
                    .formatted(System.getProperty("java.home"), node.speaker().pid()));
            Await.sleep(Duration.ofMillis(500));
            Await.until("BFD is up", () -> router.established() == 1 && router.bfdSessionsUp() == 1);
        }
        print(
                "Forced full collection",
                FULL_COLLECTION
                        .matcher(String.join("\n", node.speaker().log()))
                        .results()
                        .map(pause -> Double.valueOf(pause.group(1)))
                        .toList());
        System.out.println("Sessions lost to them, with BFD at 3 x 50 ms: " + (losses() - before));
    }

    private long losses() {
        return node.speaker().log().stream()
                .filter(line -> line.contains("The BGP session is down"))
                .count();
    }

    private void awaitRoutes(int count) {
        Await.until(
                "the router has every route",
                () -> router.ask("show route where source = RTS_BGP count").contains("Total: " + count + " of"));
    }

    /** The times that the router prints, in milliseconds. */
    private List<Double> times(String command) {
        return TIMESTAMP
                .matcher(router.ask(command))
                .results()
                .map(time -> 1000 * Double.parseDouble(time.group()))
                .toList();
    }

    private static double millis() {
        return Duration.between(Instant.EPOCH, Instant.now()).toNanos() / 1e6;
    }

    private static void print(String what, List<Double> millis) {
        List<Double> sorted = millis.stream().sorted().toList();
        System.out.printf(
                "%s: median %.1f ms, worst %.1f ms of %d%n",
                what, sorted.get(sorted.size() / 2), sorted.getLast(), sorted.size());
    }
}
