package dev.foghorn.lab.layer2;

import static dev.foghorn.lab.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.probe.Claim;
import dev.foghorn.lab.probe.Connections;
import dev.foghorn.lab.probe.GapMeter;
import dev.foghorn.lab.probe.Listener;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import java.util.stream.Stream;

/** A scenario that begins with the dual-stack Service being served by MetalLB's choice of node. */
abstract class FailoverScenario extends Layer2Scenario {
    Service web;

    void serve() {
        lab.layer2();
        web = web().expose();
        assertServedBy(first, web);
    }

    /** Restarts every speaker with these flags, and then serves. */
    void serveWith(String... flags) {
        lab.stopFoghorn();
        lab.nodes().forEach(node -> node.speaker().useFlags(flags));
        lab.startFoghorn();
        serve();
    }

    /** A client that never asks again, because its cache is fresh, finds its way to the successor by announcement alone. */
    void assertClientsFollow(Node successor, Runnable event) {
        try (GapMeter ipv4 = lab.client().meter(V4);
                GapMeter ipv6 = lab.client().meter(V6);
                Listener arp = lab.observer().listenFor(V4);
                Listener ndp = lab.observer().listenFor(V6)) {
            event.run();
            for (Listener listener : List.of(arp, ndp)) {
                eventually(() -> assertThat(listener.announcements())
                        .extracting(Claim::mac)
                        .contains(successor.mac()));
            }
            ipv4.longestGap();
            ipv6.longestGap();
        }
        BOTH.forEach(address -> assertThat(lab.client().cachedMac(address)).contains(successor.mac()));
    }

    /** No other node claims either address while this runs, and no open connection breaks. */
    void assertUndisturbed(Node holder, Runnable upheaval) {
        try (Connections ipv4 = lab.client().connect(V4, 10);
                Connections ipv6 = lab.client().connect(V6, 10);
                Listener arp = lab.observer().listenFor(V4);
                Listener ndp = lab.observer().listenFor(V6)) {
            upheaval.run();
            assertThat(Stream.concat(arp.claims().stream(), ndp.claims().stream()))
                    .extracting(Claim::mac)
                    .isSubsetOf(holder.mac());
            assertThat(ipv4.broken() + ipv6.broken()).as("broken connections").isZero();
        }
        BOTH.forEach(address -> assertAnswers(lab.observer(), address, holder.mac()));
    }

    /** The messages of the Warning Events on Nodes. */
    List<String> nodeWarnings() {
        return lab.cluster().api().v1().events().inNamespace("default").list().getItems().stream()
                .filter(event -> event.getInvolvedObject().getKind().equals("Node")
                        && event.getType().equals("Warning"))
                .map(Event::getMessage)
                .toList();
    }
}
