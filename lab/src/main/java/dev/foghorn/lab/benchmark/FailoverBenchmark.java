package dev.foghorn.lab.benchmark;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;

import dev.foghorn.lab.Lab;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Link;
import dev.foghorn.lab.host.Segment;
import dev.foghorn.lab.probe.Client;
import dev.foghorn.lab.probe.GapMeter;
import dev.foghorn.lab.support.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Times how long a client's traffic stops, over IPv4 and IPv6, for each way that a holder can fail. */
public final class FailoverBenchmark {
    /** Long enough for a node that has just started to have kube-proxy's rules. */
    private static final Duration SETTLING = Duration.ofMillis(1200);

    private final Lab lab = new Lab(3);
    private final int powerCuts;

    private FailoverBenchmark(int powerCuts) {
        this.powerCuts = powerCuts;
    }

    /** Takes the number of power cuts with default settings. The other rows get a share of it. */
    public static void main(String[] arguments) {
        new FailoverBenchmark(arguments.length == 0 ? 50 : Integer.parseInt(arguments[0])).run();
        System.exit(0);
    }

    private void run() {
        System.out.println("| Event | Rounds | Family | Least | Median | 90% | Worst |");
        System.out.println("|---|---|---|---|---|---|---|");
        onTheLan("Power cut", powerCuts, () -> {}, Node::powerOff);
        onTheLan("Power cut, API server paused", powerCuts / 5, () -> {}, node -> {
            lab.controlPlane().apiServer().pause();
            node.powerOff();
        });
        onTheLan(
                "Power cut, `--detection-time=12ms`",
                powerCuts * 2 / 5,
                () -> lab.nodes().forEach(node -> node.speaker().useFlags("--detection-time=12ms")),
                Node::powerOff);
        carrierLoss();
        onTheLan(
                "Power cut, hosts drop ICMP",
                powerCuts / 16,
                () -> lab.nodes().forEach(node -> node.dropIncoming("icmp type echo-request")),
                Node::powerOff);
        onTheLan("Speaker and proxy killed, rules flushed", powerCuts / 16, () -> {}, node -> {
            node.speaker().kill();
            node.proxy().kill();
            node.flushProxyRules();
        });
    }

    private void onTheLan(String event, int rounds, Runnable setUp, Consumer<Node> failure) {
        lab.reset();
        lab.stopFoghorn();
        setUp.run();
        lab.startFoghorn();
        lab.layer2();
        Service web = lab.service("web").dualStack().expose();
        measure(event, rounds, lab.client(), web, () -> {
            Node holder = lab.holder(web.address());
            return new Round(() -> failure.accept(holder), () -> {
                lab.controlPlane().apiServer().resume();
                holder.powerOn();
            });
        });
    }

    private void carrierLoss() {
        lab.reset();
        Segment front = lab.addSegment("front");
        List<Link> links =
                lab.nodes().stream().map(node -> node.addLink("eth1", front)).toList();
        Client visitor = lab.addClient("visitor", front);
        lab.pool("front", "10.2.1.1", "2001:db8:2::1:1");
        lab.advertise("front", "interfaces: [eth1]");
        Service web = lab.service("web").dualStack().expose();
        measure("Carrier lost on the clients' link", powerCuts / 5, visitor, web, () -> {
            Link link = Await.value(
                    "one node answers",
                    () -> links.stream()
                            .filter(each -> visitor.whoHas(web.address()).equals(List.of(each.mac())))
                            .findAny());
            return new Round(link::loseCarrier, link::regainCarrier);
        });
    }

    private record Round(Runnable fail, Runnable mend) {}

    private static void measure(String event, int rounds, Client client, Service web, Supplier<Round> next) {
        var ipv4 = new ArrayList<Duration>();
        var ipv6 = new ArrayList<Duration>();
        while (ipv4.size() < Math.max(rounds, 1)) {
            Await.sleep(SETTLING);
            Round round = next.get();
            try (GapMeter v4 = client.meter(web.address(IPV4));
                    GapMeter v6 = client.meter(web.address(IPV6))) {
                // The failure must be as likely just after a beat as just before one.
                Await.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextInt(100)));
                round.fail.run();
                ipv4.add(v4.longestGap());
                ipv6.add(v6.longestGap());
            }
            round.mend.run();
        }
        print(event, "IPv4", ipv4);
        print(event, "IPv6", ipv6);
    }

    private static void print(String event, String family, List<Duration> gaps) {
        List<Long> sorted = gaps.stream()
                .map(gap -> Math.round(gap.toNanos() / 1e6))
                .sorted()
                .toList();
        int count = sorted.size();
        System.out.printf(
                "| %s | %d | %s | %d ms | %d ms | %d ms | %d ms |%n",
                event,
                count,
                family,
                sorted.getFirst(),
                sorted.get(count / 2),
                sorted.get(count * 9 / 10),
                sorted.getLast());
    }
}
