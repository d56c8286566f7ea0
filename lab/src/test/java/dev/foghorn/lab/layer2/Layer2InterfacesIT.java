package dev.foghorn.lab.layer2;

import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.lab.cluster.L2Status;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Link;
import dev.foghorn.lab.host.Segment;
import dev.foghorn.lab.probe.Client;
import dev.foghorn.lab.probe.Listener;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A second segment, {@code front}, has a visitor on it, who looks there for the LAN's addresses. */
class Layer2InterfacesIT extends Layer2Scenario {
    private Segment front;
    private Client visitor;

    @BeforeEach
    void addTheFrontSegment() {
        front = lab.addSegment("front");
        visitor = lab.addClient("visitor", front);
        visitor.run("ip route add %s dev eth0; ip route add %s dev eth0".formatted(V4, V6));
        lab.lanPool();
    }

    @Test
    void onlyTheListedInterfacesAnswerAndTheStatusListsThem() {
        Link eth1 = first.addLink("eth1", front);
        lab.advertise("lan", "interfaces: [eth1]");
        Service web = web().expose();

        assertVisitorIsServedOn(eth1);
        assertNobodyAnswers(lab.observer(), BOTH);
        assertStatusLists(web, "eth1");

        lab.advertise("lan", "interfaces: [eth0]");
        assertServedBy(first, web);
        assertNobodyAnswers(visitor, BOTH);
        assertStatusLists(web, "eth0");
    }

    @Test
    void advertisementsThatSelectTheHolderAddTheirInterfacesUp() {
        Link eth1 = first.addLink("eth1", front);
        lab.advertise("inside", "{interfaces: [eth0], nodeSelectors: [%s]}".formatted(only(first)));
        lab.advertise("outside", "{interfaces: [eth1], nodeSelectors: [%s]}".formatted(only(second)));
        Service web = web().expose();
        assertServedBy(first, web);
        assertNobodyAnswers(visitor, BOTH);

        lab.advertise("outside", "interfaces: [eth1]");
        assertVisitorIsServedOn(eth1);
        assertAnsweredOn(first.eth0(), lab.observer());
        assertStatusLists(web, "eth0", "eth1");

        lab.advertise("outside", "interfaces: []");
        assertStatusLists(web);
    }

    @Test
    void onlyANodeThatHasTheInterfaceIsElected() {
        lab.advertise("lan", "{}");
        Service web = web().expose();
        assertServedBy(first, web);

        lab.advertise("lan", "interfaces: [eth1]");
        assertNotAnnounced(web);
        eventually(() -> assertThat(web.events())
                .filteredOn(event -> event.getReason().equals("announceFailed"))
                .extracting(Event::getMessage)
                .anySatisfy(message -> assertThat(message).contains("eth1")));

        assertVisitorIsServedOn(third.addLink("eth1", front));
        eventually(() -> assertThat(web.reportedNodes()).containsExactly(third.name()));
    }

    @Test
    void anInterfaceThatAppearsLaterAnswersAndJoinsTheSolicitedNodeGroup() {
        lab.advertise("lan", "{}");
        assertServedBy(first, web().expose());

        assertVisitorIsServedOn(first.addLink("eth1", front));
        eventually(() -> assertThat(first.run("ip -6 maddress show dev eth1")).contains("ff02::1:ff01:7"));
    }

    @Test
    void anExcludedInterfaceStaysSilentEvenWhenItIsListed() {
        first.addLink("eth1", front);
        lab.stopFoghorn();
        lab.excludeInterfaces("^docker.*", "th1");
        lab.startFoghorn();
        lab.advertise("lan", "interfaces: [eth0, eth1]");

        try (Listener listener = visitor.listenFor(V4)) {
            assertServedBy(first, web().expose());
            assertNobodyAnswers(visitor, BOTH);
            assertThat(listener.claims()).isEmpty();
        }
    }

    @Test // MetalLB #531: both NICs answered, and clients that believed the wrong one timed out.
    void twoNicsOnOneSegmentGiveOneAnswer() {
        Link spare = first.addLink("eth1", lab.lan());
        lab.advertise("lan", "interfaces: [eth1]");
        Service web = web().expose();
        assertAnsweredOn(spare, lab.observer());

        lab.advertise("lan", "interfaces: []");
        assertStatusLists(web);

        throughout(A_WHILE, () -> assertOneAnswerNow(lab.observer(), first.mac(), spare.mac()));
        assertThat(BOTH)
                .allSatisfy(address ->
                        assertThat(lab.client().fetch(address).node()).isEqualTo(first.name()));
    }

    @Test // MetalLB #316: a bond's members answered too.
    void aBridgeAnswersAndItsMembersDoNot() {
        Mac bridge =
                first.addBridge("br0", first.addLink("eth1", front), first.addLink("eth2", lab.addSegment("back")));
        lab.advertise("lan", "{}");
        web().expose();

        for (IpAddress address : BOTH) {
            assertAnswers(visitor, address, bridge);
            assertThat(visitor.fetch(address).node()).isEqualTo(first.name());
        }
        throughout(A_WHILE, () -> assertOneAnswerNow(visitor, bridge));
    }

    private void assertVisitorIsServedOn(Link link) {
        assertAnsweredOn(link, visitor);
        assertThat(BOTH)
                .allSatisfy(address -> assertThat(visitor.fetch(address).node())
                        .isEqualTo(link.host().name()));
    }

    private static void assertStatusLists(Service service, String... interfaces) {
        eventually(() ->
                assertThat(service.statuses()).extracting(L2Status::interfaces).containsExactly(List.of(interfaces)));
    }
}
