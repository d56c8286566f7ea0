package dev.foghorn.lab.layer2;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.probe.Connections;
import dev.foghorn.lab.probe.Page;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import org.junit.jupiter.api.Test;

class Layer2BasicsIT extends Layer2Scenario {
    @Test
    void aServiceIsServedOverTcpAndUdpByTheNodeThatMetalLbWouldPick() {
        lab.layer2();
        Service web = web().expose();

        assertServedBy(first, web);
        for (IpAddress address : BOTH) {
            assertThat(lab.client().fetchOverUdp(address)).isEqualTo(new Page("backend", first.name()));
        }
        eventually(() -> assertThat(web.events())
                .filteredOn(event -> event.getReason().equals("nodeAssigned"))
                .extracting(Event::getMessage)
                .singleElement()
                .asString()
                .contains('"' + first.name() + '"', "\"layer2\""));
    }

    @Test
    void aDeletedServiceIsNoLongerAnnounced() {
        lab.layer2();
        Service web = web().expose();
        assertServedBy(first, web);

        web.delete();

        assertNobodyAnswers(lab.observer(), BOTH);
        eventually(() -> assertThat(lab.cluster().l2Statuses()).isEmpty());
    }

    @Test
    void addressesComeFromCidrsRangesAndNamedPools() {
        lab.pool("cidr", "10.1.2.16/30");
        lab.pool("range", "2001:db8:1::2:10-2001:db8:1::2:12");
        lab.cluster().apply("""
                apiVersion: metallb.io/v1beta1
                kind: IPAddressPool
                metadata: {name: by-name-only}
                spec: {addresses: [10.1.0.99/32], autoAssign: false}
                """);
        lab.advertise("all", "{}");

        Service four = lab.service("four").families(IPV4).expose();
        Service six = lab.service("six").families(IPV6).expose();
        Service named = lab.service("named")
                .annotation("metallb.io/address-pool", "by-name-only")
                .expose();

        assertThat(four.address()).hasToString("10.1.2.16");
        assertThat(six.address()).hasToString("2001:db8:1::2:10");
        assertThat(named.address()).hasToString("10.1.0.99");
        for (Service service : List.of(four, six, named)) {
            assertServedBy(lab.ranking(service.address()).getFirst(), service);
        }
    }

    @Test
    void underPolicyLocalTheAddressFollowsTheEndpoints() {
        lab.layer2();
        Service web = web().local().on(second, third).expose();
        assertServedBy(second, web);

        web.moveEndpointsTo(third);

        assertServedBy(third, web);
    }

    @Test
    void aServiceIsAnnouncedOnlyWhileItHasAnEndpoint() {
        lab.layer2();
        Service web = web().expose();
        assertServedBy(first, web);

        web.moveEndpointsTo();
        assertNotAnnounced(web);

        web.moveEndpointsTo(lab.backend());
        assertServedBy(first, web);
    }

    @Test
    void aNodeWhoseNetworkIsUnavailableGivesItsAddressesUp() {
        lab.layer2();
        Service web = web().expose();
        assertServedBy(first, web);

        first.setCondition("NetworkUnavailable", true);
        assertServedBy(second, web);

        first.setCondition("NetworkUnavailable", false);
        assertStaysWith(second, web);
    }

    @Test
    void aNodeWithTheExclusionLabelGivesItsAddressesUp() {
        lab.layer2();
        Service web = web().expose();
        assertServedBy(first, web);

        first.label(EXCLUDE_LABEL, "");
        assertServedBy(second, web);

        first.unlabel(EXCLUDE_LABEL);
        assertStaysWith(second, web);
    }

    @Test
    void aRemovedSpeakersAddressesMoveAndDoNotComeBack() {
        lab.layer2();
        Service web = web().expose();
        assertServedBy(first, web);

        first.powerOff();
        assertServedBy(second, web);

        first.powerOn();
        assertStaysWith(second, web);
    }

    @Test // MetalLB #805, #335: two nodes claimed a shared address, or in the end none did.
    void aSharedAddressHasOneHolderWhateverHappensToTheOtherSharer() {
        lab.layer2();
        Service web = web().sharing("key").on(second).expose();
        Service mail = atOurAddresses("mail").sharing("key").port(25).on(third).expose();
        assertServedBy(first, web);
        assertThat(lab.client().fetch(V6, 25)).isEqualTo(new Page(third.name(), first.name()));
        eventually(() -> assertThat(mail.reportedNodes()).containsExactly(first.name()));

        try (Connections overIpv4 = lab.client().connect(V4, 3);
                Connections overIpv6 = lab.client().connect(V6, 3)) {
            List<Runnable> changes =
                    List.of(() -> mail.moveEndpointsTo(), () -> mail.moveEndpointsTo(second), mail::delete);
            for (Runnable change : changes) {
                change.run();
                throughout(A_WHILE, () -> {
                    assertOneAnswerNow(lab.observer(), first.mac());
                    assertThat(overIpv4.broken() + overIpv6.broken()).isZero();
                });
            }
        }
    }

    @Test // MetalLB #558: each sharer was given to a node that had its own endpoints.
    void sharersUnderPolicyLocalGoToANodeThatServesThemAll() {
        lab.layer2();
        Service web = web().sharing("key").local().on(first, third).expose();
        Service mail = atOurAddresses("mail")
                .sharing("key")
                .port(25)
                .local()
                .on(second, third)
                .expose();

        assertServedBy(third, web);
        assertThat(lab.client().fetch(V4, 25).server()).isEqualTo(third.name());
        eventually(() -> assertThat(mail.reportedNodes()).containsExactly(third.name()));
    }
}
