package dev.foghorn.lab.layer2;

import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.host.Link;
import dev.foghorn.lab.host.Segment;
import dev.foghorn.lab.probe.Claim;
import dev.foghorn.lab.probe.Client;
import dev.foghorn.lab.probe.Connections;
import dev.foghorn.lab.probe.Listener;
import dev.foghorn.lab.support.Await;
import io.fabric8.kubernetes.api.model.Event;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What makes an address move. How soon it does is for the benchmark to say. */
class FailoverIT extends FailoverScenario {
    @Test // MetalLB #298: a power cut took minutes to fail over.
    void aPowerCutMovesBothAddressesAndSaysWhy() {
        serve();

        assertClientsFollow(second, first::powerOff);

        assertServedBy(second, web);
        eventually(() -> assertThat(web.events())
                .extracting(Event::getMessage)
                .anyMatch(message ->
                        message.startsWith("announcing from node \"%s\" with protocol \"layer2\"".formatted(second))
                                && message.contains("silent")));
    }

    @Test // MetalLB #2796: the address moves at once, but a dead node's endpoints stay listed.
    void aBackendOnTheDeadNodeFailsRequestsUntilItsEndpointGoes() {
        serve();
        web.moveEndpointsTo(first, lab.backend());
        eventually(() -> assertThat(lab.client().fetch(V4).toString())
                .isNotEqualTo(lab.client().fetch(V4).toString()));

        first.powerOff();

        assertAnswers(lab.observer(), V4, second.mac());
        eventually(() -> assertThat(lab.client().tryFetch(V4, 80)).isEmpty());
        web.moveEndpointsTo(lab.backend());
        eventually(() -> IntStream.range(0, 20)
                .forEach(_ -> assertThat(lab.client().tryFetch(V4, 80)).isPresent()));
    }

    @Test // kube-vip #1377: an API outage dropped the address, and the election stalled.
    void anApiOutageChangesNothingAndFailoverWorksDuringIt() {
        serve();
        assertUndisturbed(first, () -> {
            lab.controlPlane().apiServer().kill();
            Await.sleep(Duration.ofSeconds(6));
        });

        assertClientsFollow(second, first::powerOff);

        assertUndisturbed(second, () -> {
            lab.controlPlane().apiServer().start();
            lab.controlPlane().awaitReady();
            first.powerOn();
            assertStaysWith(second, web);
        });
    }

    @Test
    void theLastNodeServesWithNoWitnessAtAll() {
        serve();
        third.powerOff();
        eventually(() -> assertThat(second.speaker().log()).anyMatch(line -> line.contains("taken for dead")));
        lab.controlPlane().apiServer().pause();

        assertClientsFollow(second, first::powerOff);

        assertUndisturbed(second, () -> {
            lab.controlPlane().apiServer().resume();
            first.powerOn();
            assertStaysWith(second, web);
        });
    }

    @Test
    void theLowestDetectionTimeFailsOverToo() {
        serveWith("--detection-time=12ms");

        assertClientsFollow(second, first::powerOff);
    }

    @Test
    void speakersThatHaveNoPodsFindEachOtherByTheirObjectsEvenWhenBoundToAWildcard() {
        lab.stopFoghorn();
        lab.nodes().forEach(node -> node.speaker().useFlags("--ml-labels=app=nothing", "--ml-bindaddr=::"));
        lab.startFoghorn();
        eventually(() -> assertThat(lab.cluster().list("Speaker")).hasSize(3));

        lab.layer2();
        web = web().expose();
        Node holder = lab.holder(V4);
        assertServedBy(holder, web);

        holder.powerOff();

        eventually(() -> assertThat(web.reportedNodes()).singleElement().isNotEqualTo(holder.name()));
        assertServedBy(lab.holder(V4), web);
    }

    @Test
    void speakersCanWatchEachOtherOverIpv6() {
        lab.stopFoghorn();
        lab.nodes()
                .forEach(node -> node.speaker()
                        .useVariable("METALLB_ML_BIND_ADDR", node.address(IPV6).toString()));
        lab.startFoghorn();
        serve();
        assertUndisturbed(first, () -> {
            first.speaker().pause();
            Await.sleep(Duration.ofSeconds(4));
            first.speaker().resume();
        });

        assertClientsFollow(second, first::powerOff);
        assertThat(nodeWarnings()).isEmpty();
    }

    @ParameterizedTest // Cilium #35507: the service NIC died, the node lived, and the address stayed.
    @ValueSource(strings = {"interfaces: [eth1]", "{}"})
    void losingCarrierOnTheClientsLinkMovesTheAddressAndAFlappingLinkIsDamped(String interfaces) {
        Segment front = lab.addSegment("front");
        lab.nodes().forEach(node -> node.addLink("eth1", front));
        Client visitor = lab.addClient("visitor", front);
        IpAddress address = IpAddress.of("10.2.1.1");
        lab.pool("front", address.toString());
        lab.advertise("front", interfaces);
        lab.advertise(
                "liking",
                (interfaces.equals("{}") ? "" : interfaces + "\n")
                        + "preferredNodeSelectors: [{weight: 1, preference: %s}]".formatted(only(first)));
        lab.service("web").expose();
        Link preferred = first.link("eth1");
        assertAnswers(visitor, address, preferred.mac());

        preferred.loseCarrier();
        eventually(() -> assertThat(visitor.fetch(address).node()).isNotEqualTo(first.name()));

        try (Listener listener = visitor.listenFor(address)) {
            for (int flap = 0; flap < 3; flap++) {
                preferred.regainCarrier();
                Await.sleep(Duration.ofMillis(300));
                preferred.loseCarrier();
                Await.sleep(Duration.ofMillis(300));
            }
            preferred.regainCarrier();
            Await.sleep(A_WHILE);
            assertThat(listener.claims()).extracting(Claim::mac).doesNotContain(preferred.mac());
        }
        assertAnswers(visitor, address, preferred.mac());
    }

    @Test
    void aHostThatAnswersButNoLongerForwardsLosesItsAddresses() {
        serve();

        assertClientsFollow(second, () -> {
            first.speaker().kill();
            first.proxy().kill();
            first.flushProxyRules();
        });

        assertServedBy(second, web);
    }

    @Test
    void whereHostsDropIcmpAStallMovesNothingAndADeathStillDoes() {
        lab.stopFoghorn();
        lab.nodes().forEach(node -> node.dropIncoming("icmp type echo-request"));
        lab.startFoghorn();
        serve();
        eventually(() ->
                assertThat(nodeWarnings()).anyMatch(warning -> warning.contains(first + " does not answer ICMP")));
        assertUndisturbed(first, () -> {
            first.speaker().pause();
            Await.sleep(A_WHILE);
            first.speaker().resume();
        });

        assertClientsFollow(second, first::powerOff);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNetworkThatAnswersArpForTheDeadCausesNoBlackHole(boolean hostsAnswerIcmp) {
        lab.stopFoghorn();
        lab.nodes().stream().filter(_ -> !hostsAnswerIcmp).forEach(node -> node.dropIncoming("icmp type echo-request"));
        lab.startFoghorn();
        serve();

        try (var fabric = new ArpForTheDead(
                lab.addClient("fabric", lab.lan()), first.mac(), List.of(second.mac(), third.mac()))) {
            assertClientsFollow(second, () -> {
                first.powerOff();
                fabric.start();
            });
            eventually(() -> assertThat(fabric.answers()).isPositive());
            assertStaysWith(second, web);
        }
    }

    @Test // MetalLB #2577, #2074: terminating endpoints drew traffic, or were ignored though they still served.
    void readyEndpointsComeBeforeTerminatingOnesWhichStillServe() {
        lab.layer2();
        web = web().local().on(first, second).expose();
        assertServedBy(first, web);

        try (Connections old = lab.client().connect(V4, 5)) {
            web.setEndpoints(List.of(second), List.of(first));
            assertServedBy(second, web);
            assertThat(old.broken()).as("streams that the move broke").isEqualTo(5);
        }

        assertUndisturbed(second, () -> {
            web.setEndpoints(List.of(), List.of(first, second));
            assertStaysWith(second, web);
        });
    }

    @Test // MetalLB PR #2470: a cordon withdrew live ingress.
    void aCordonMovesNothingAndADrainNeverTakesTheLastAnnouncer() {
        serve();
        assertUndisturbed(first, () -> {
            first.cordon();
            assertStaysWith(first, web);
        });

        assertClientsFollow(second, () -> first.annotate("foghorn.dev/drain", "true"));

        third.annotate("foghorn.dev/drain", "true");
        assertUndisturbed(second, () -> {
            Await.sleep(A_WHILE);
            second.annotate("foghorn.dev/drain", "true");
            assertStaysWith(second, web);
        });
    }

    @Test
    void withLivenessOffTheReadyConditionDecides() {
        serveWith("--ml-labels=");
        first.powerOff();
        throughout(A_WHILE, () -> assertThat(web.reportedNodes()).containsExactly(first.name()));

        first.setCondition("Ready", false);

        assertServedBy(second, web);
    }
}
