package dev.foghorn.lab.controller;

import static dev.foghorn.lab.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.Scenario;
import dev.foghorn.lab.cluster.ControlPlane;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Fault;
import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.Deadline;
import dev.foghorn.lab.support.TextFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Watches that meet bad objects, dead connections and replaced tokens. Both processes share this code. */
class WatchesIT extends Scenario {
    @Test
    void anObjectThatCannotBeReadIsNamedAndTheWatchGoesOn() {
        Node node = lab.node("n1");
        for (String name : List.of("odd", "odder")) {
            lab.cluster().apply("""
                    apiVersion: foghorn.dev/v1alpha1
                    kind: Speaker
                    metadata: {name: %s}
                    status: {links: [{name: eth0, mac: nonsense, state: Up}]}""".formatted(name));

            eventually(() -> assertThat(node.speaker().log())
                    .anyMatch(line -> line.contains("Cannot read Speaker metallb-system/" + name + ";")));
        }
        assertThat(node.speaker().isReady()).isTrue();
    }

    @Test
    void watchesThatHangSilentlyAreReplacedWhenTheirTermEnds() {
        Node node = lab.node("n1");
        lab.layer2();
        silenceConnectionsOf(node);

        Service web = lab.service("web").local().expose();
        web.moveEndpointsTo(node);

        // A term is 50 s, which is longer than the lab would wait.
        Await.sleep(Duration.ofSeconds(25));
        eventually(() -> assertThat(web.reportedNodes()).containsExactly("n1"));
    }

    @Test
    void oneFailedRequestReplacesEveryWatch() {
        lab.layer2();
        Service web = lab.service("web").expose();
        IpAddress address = web.address();
        Node holder = lab.holder(address);
        Node successor = lab.ranking(address).get(1);
        var term = Deadline.after(Duration.ofSeconds(50));
        successor.speaker().restart();
        silenceConnectionsOf(successor);
        Fault outage = successor.dropIncoming("tcp sport 6443");
        holder.powerOff();
        eventually(() -> assertThat(successor.speaker().log()).anyMatch(line -> line.contains("does not answer")));

        outage.heal();

        Service next = lab.service("next").local().expose();
        next.moveEndpointsTo(successor);
        eventually(() -> assertThat(next.reportedNodes()).containsExactly(successor.name()));
        assertThat(term.hasPassed())
                .as("the watches would have been replaced anyway")
                .isFalse();
    }

    @Test
    void aWatchThatIsRefusedItsTokenReadsTheNewOne() {
        lab.lanPool();
        lab.service("before").expose().address();
        Path kubeconfig = ControlPlane.kubeconfig("controller");
        Path tokens = kubeconfig.resolveSibling("tokens.csv");
        String oldKubeconfig = TextFiles.read(kubeconfig);
        String oldTokens = TextFiles.read(tokens);
        try {
            TextFiles.write(kubeconfig, oldKubeconfig.replace("token: controller", "token: rotated"));
            TextFiles.write(tokens, oldTokens.replaceFirst("controller,", "rotated,"));
            lab.controlPlane().restartApiServer();

            assertThat(lab.service("after").expose().addresses()).hasSize(1);
        } finally {
            TextFiles.write(kubeconfig, oldKubeconfig);
            TextFiles.write(tokens, oldTokens);
            lab.controlPlane().restartApiServer();
        }
    }

    /** As when a firewall forgets them. New connections work. */
    private static void silenceConnectionsOf(Node node) {
        List<String> ports = node.run("ss -Htn state established dport = 6443")
                .lines()
                .map(line -> line.replaceFirst(".*?:(\\d+)\\s.*", "$1"))
                .toList();
        assertThat(ports).isNotEmpty();
        node.dropIncoming("tcp sport 6443 tcp dport { %s }".formatted(String.join(", ", ports)));
    }
}
