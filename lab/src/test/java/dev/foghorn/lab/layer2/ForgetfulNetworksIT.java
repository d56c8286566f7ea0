package dev.foghorn.lab.layer2;

import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Link;
import dev.foghorn.lab.host.Segment;
import dev.foghorn.lab.probe.Client;
import dev.foghorn.lab.probe.Listener;
import dev.foghorn.lab.support.Await;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Switches and radios that do not deliver everything. */
class ForgetfulNetworksIT extends FailoverScenario {
    @Test // Cilium #44311: the holder had not joined the solicited-node group, so a snooping switch kept questions from
    // it.
    void behindASnoopingSwitchTheHolderAndItsSuccessorHearSolicitations() {
        lab.lan()
                .configure(
                        "mcast_snooping 1 mcast_querier 1 mcast_startup_query_interval 50 mcast_query_response_interval 20");
        for (Node node : lab.nodes()) {
            lab.lan()
                    .run("bridge link set dev %s mcast_flood off"
                            .formatted(node.eth0().port()));
            node.repairs()
                    .add(() -> lab.lan()
                            .run("bridge link set dev %s mcast_flood on || true"
                                    .formatted(node.eth0().port())));
        }
        serve();
        lab.pool("twin", "2001:db8:1::2:201:7");
        lab.advertise("lan", "preferredNodeSelectors: [{weight: 1, preference: %s}]".formatted(only(first)));
        Service twin = lab.service("twin")
                .families(IPV6)
                .requesting("2001:db8:1::2:201:7")
                .expose();
        assertServedBy(first, twin);

        twin.delete();
        assertNobodyAnswers(lab.observer(), List.of(IpAddress.of("2001:db8:1::2:201:7")));
        assertAnswers(lab.observer(), V6, first.mac());
        assertThat(lab.lan().run("bridge mdb show dev lan"))
                .contains("port %s grp ff02::1:ff01:7".formatted(first.eth0().port()));

        first.powerOff();
        assertAnswers(lab.observer(), V6, second.mac());
    }

    @Test // MetalLB #454: a Wi-Fi card kept ARP requests from the speaker.
    void periodicAnnouncementsMendACacheThatNoAnswerCouldMend() {
        serveWith("--announce-interval=1s");
        first.dropFrames("eth0", "arp daddr ip " + V4);
        // The takeover's own rounds must be over, or they would do the mending.
        Await.sleep(Duration.ofSeconds(6));
        assertThat(lab.observer().whoHas(V4)).isEmpty();
        lab.client().forgetNeighbors();

        assertThat(lab.client().fetch(V4).node()).isEqualTo(first.name());
    }

    @Test // MetalLB #2910: the switch forgot the holder's MAC long before the gateway forgot the address.
    void periodicAnnouncementsKeepTheSwitchsTableFresh() {
        Segment front = lab.addSegment("front");
        Link quiet = first.addLink("eth1", front);
        Client visitor = lab.addClient("visitor", front);
        front.configure("ageing_time 200");
        front.run("bridge link set dev %s flood off".formatted(quiet.port()));
        serveWith("--announce-interval=1s");
        Await.sleep(Duration.ofSeconds(5));

        try (Listener arp = visitor.listenFor(V4);
                Listener ndp = visitor.listenFor(V6)) {
            throughout(
                    Duration.ofSeconds(4),
                    () -> assertThat(front.run("bridge fdb show br front"))
                            .contains(quiet.mac() + " dev " + quiet.port()));
            assertThat(List.of(arp, ndp))
                    .allSatisfy(listener -> assertThat(listener.announcements()).hasSizeGreaterThan(1));
        }
    }
}
