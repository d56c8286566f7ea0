package dev.foghorn.lab.demo;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.Lab;
import dev.foghorn.lab.cluster.ControlPlane;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.probe.GapMeter;
import dev.foghorn.lab.support.Await;
import java.time.Duration;
import java.util.List;

/** Exposes a Service, fetches a page from it, and cuts the power of the node that announces it. */
public final class Demo {
    private static final Duration TRAFFIC_BEFORE_THE_CUT = Duration.ofSeconds(3);
    private static final String CONFIGURATION = """
            apiVersion: metallb.io/v1beta1
            kind: IPAddressPool
            metadata: {name: lan}
            spec: {addresses: [10.1.1.1-10.1.1.250, "2001:db8:1::1:1-2001:db8:1::1:ff"]}
            ---
            apiVersion: metallb.io/v1beta1
            kind: L2Advertisement
            metadata: {name: lan}
            """;

    private final Narrator narrator;
    private final Lab lab;

    private Demo(Narrator narrator, Lab lab) {
        this.narrator = narrator;
        this.lab = lab;
    }

    public static void main(String[] arguments) {
        var narrator = new Narrator();
        narrator.step("Starting a cluster in private network namespaces");
        var lab = new Lab(3);
        narrator.done("etcd, kube-apiserver, and kube-proxy on the nodes n1, n2 and n3");
        try {
            new Demo(narrator, lab).run(List.of(arguments).contains("--keep"));
        } catch (AssertionError | RuntimeException e) {
            System.err.printf("%nThe demo failed: %s%nIts logs are in %s%n", e, lab.keepEvidence("demo"));
            System.exit(1);
        }
        System.exit(0);
    }

    private void run(boolean keep) {
        narrator.step("Starting Foghorn");
        lab.startFoghorn();
        narrator.done("the controller and three speakers are ready");

        narrator.step("Applying the configuration that MetalLB would take");
        narrator.quote(CONFIGURATION);
        lab.cluster().apply(CONFIGURATION);

        narrator.step("Creating the LoadBalancer Service \"web\"");
        Service web = lab.service("web").dualStack().expose();
        narrator.say("it has the addresses %s and %s".formatted(web.address(IPV4), web.address(IPV6)));
        Node holder = lab.holder(web.address());
        narrator.say("%s answers for them, at %s".formatted(holder, holder.mac()));

        narrator.step("Fetching its page from a client on the LAN");
        web.addresses().forEach(this::fetch);

        cutPower(holder, web);

        narrator.step("Fetching the page again");
        web.addresses().forEach(this::fetch);

        if (keep) {
            stayUp(holder, web);
        }
        narrator.step("Done");
        narrator.say("Nothing is left running. To explore the cluster yourself: scripts/demo --keep");
    }

    private void fetch(IpAddress address) {
        narrator.say("%-28s %s".formatted(url(address), lab.client().fetch(address)));
    }

    private void cutPower(Node holder, Service web) {
        narrator.step("Cutting the power of %s, while the client sends a datagram every 2 ms".formatted(holder));
        try (GapMeter ipv4 = lab.client().meter(web.address(IPV4));
                GapMeter ipv6 = lab.client().meter(web.address(IPV6))) {
            Await.sleep(TRAFFIC_BEFORE_THE_CUT);
            holder.powerOff();
            long ipv4Gap = ipv4.longestGap().toMillis();
            long ipv6Gap = ipv6.longestGap().toMillis();
            Node successor = lab.holder(web.address());
            narrator.say("%s took the addresses over, at %s".formatted(successor, successor.mac()));
            narrator.stress("the client's longest gap: %d ms over IPv4, %d ms over IPv6".formatted(ipv4Gap, ipv6Gap));
            Await.until("the status follows", () -> web.reportedNodes().equals(List.of(successor.name())));
            narrator.say("the ServiceL2Status now names " + successor);
        }
    }

    private void stayUp(Node poweredOff, Service web) {
        narrator.step("Powering %s on again".formatted(poweredOff));
        poweredOff.powerOn();
        narrator.done("%s holds the addresses".formatted(lab.holder(web.address())));

        narrator.step("The cluster stays up until you press Ctrl-C. In another terminal:");
        narrator.quote("""
                alias lab-kubectl='%1$snsenter --net=%2$s %3$s --kubeconfig=%4$s'
                alias lab-client='%1$snsenter --net=%5$s'

                lab-kubectl get --all-namespaces services,servicel2statuses
                lab-client curl %6$s
                %1$stail -f %7$s
                """.formatted(
                System.getenv("SUDO_USER") == null ? "" : "sudo ",
                Sandbox.fromOutside(lab.controlPlane().host().namespace().path()),
                System.getProperty("lab.kubectl"),
                Sandbox.fromOutside(ControlPlane.kubeconfig("admin")),
                Sandbox.fromOutside(lab.client().namespace().path()),
                url(web.address(IPV4)),
                Sandbox.fromOutside(Sandbox.LOGS.resolve("n1-speaker.log"))));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            narrator.step("Done. Nothing is left running.");
            // Ctrl-C is how this is meant to end, so it is no failure.
            Runtime.getRuntime().halt(0);
        }));
        Await.sleep(Duration.ofNanos(Long.MAX_VALUE));
    }

    private static String url(IpAddress address) {
        return address.family() == IPV4 ? "http://" + address + "/" : "http://[" + address + "]/";
    }
}
