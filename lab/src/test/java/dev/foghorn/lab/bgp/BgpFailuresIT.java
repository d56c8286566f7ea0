package dev.foghorn.lab.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Fault;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.router.Capture;
import dev.foghorn.lab.router.Router;
import dev.foghorn.lab.router.Router.Kind;
import dev.foghorn.lab.router.Sessions.Feature;
import dev.foghorn.lab.support.Await;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** BFD, the hold timer, restarts and dead nodes. */
class BgpFailuresIT extends BgpScenario {
    @ParameterizedTest
    @EnumSource(names = {"FRR", "BIRD"})
    void bfdEndsTheSessionAtBothEndsLongBeforeTheHoldTime(Kind kind) {
        Router router = start(kind, fromNodes(IPV4).with(Feature.BFD));
        apply(
                "BFDProfile",
                "{name: bfd}",
                "{receiveInterval: 100, transmitInterval: 100, detectMultiplier: 10, passiveMode: true}");
        peer(router, "bfdProfile: bfd");
        advertise("all", "{}");
        web().expose();
        awaitEveryNode(router, HOST_V4);
        eventually(() -> assertThat(router.bfdSessionsUp()).isEqualTo(3));

        Fault deaf = n1.dropIncoming("ip saddr " + routerHost.address(IPV4));
        n2.powerOff();

        awaitVia(router, HOST_V4, n3);
        eventually(() -> assertThat(n1.speaker().log())
                .anyMatch(line -> line.contains("BFD packets from the peer stopped arriving")));
        deaf.heal();
        awaitVia(router, HOST_V4, n1, n3);
        eventually(() -> assertThat(bgpStatuses()).containsExactly("web n1 [router]", "web n3 [router]"));
    }

    @Test
    void echoNoticesARouterThatTalksButDoesNotForward() {
        Capture wire = untilTheEnd(new Capture(n1.eth0()));
        Router router = start(Kind.FRR, fromNodes(IPV4).with(Feature.BFD, Feature.BFD_ECHO));
        apply("BFDProfile", "{name: bfd}", "{echoMode: true, echoInterval: 200, detectMultiplier: 5}");
        peer(router, "bfdProfile: bfd", selecting(n1));
        for (Host sender : List.of(n1, routerHost)) {
            String returned = "bfd_echo && ip.ttl == 254 && ip.src == " + sender.address(IPV4);
            eventually(() -> assertThat(wire.values(returned, "frame.number")).isNotEmpty());
        }
        awaitSession(n1, "router", "state", "Established");

        routerHost.dropFrames("eth0", "udp dport 3785 ip saddr " + n1.address(IPV4));

        eventually(() ->
                assertThat(n1.speaker().log()).anyMatch(line -> line.contains("BFD echo packets stopped coming back")));
        assertThat(wire.complaints("eth.src == " + n1.mac())).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theHoldTimerEndsASessionWithASilentRouter(Kind kind) {
        peer(start(kind, fromNodes(IPV4)), "holdTime: 3s", selecting(n1));
        awaitSession(n1, "router", "state", "Established");

        n1.dropIncoming("tcp sport 179");

        awaitSession(n1, "router", "lastError", "silent for the hold time of 3 s");
    }

    @ParameterizedTest // cilium#31346
    @EnumSource
    void routesOutlastARestartWithASlowApiServerAndStaleOnesThenGo(Kind kind) {
        // GoBGP waits for End-of-RIB in every family that it has on, negotiated or not.
        Router router = start(kind, fromNodes(IPV4).with(Feature.GRACEFUL_RESTART, Feature.BFD, Feature.NO_IPV6));
        apply("BFDProfile", "{name: bfd}", PATIENT_BFD);
        peer(router, "enableGracefulRestart: true", "bfdProfile: bfd", selecting(n1));
        advertise("all", "{}");
        web().expose();
        Service doomed = lab.service("doomed").expose();
        var stale = new Prefix(doomed.address(), 32);
        awaitVia(router, stale, n1);
        awaitVia(router, HOST_V4, n1);
        if (kind != Kind.GOBGP) {
            eventually(() -> assertThat(router.bfdSessionsUp()).isOne());
            lab.client().fetch(V4);
        }
        Runnable stillServed = () -> {
            assertThat(via(router, HOST_V4)).containsExactly(n1);
            assertThat(kind == Kind.GOBGP || lab.client().tryFetch(V4, 80).isPresent())
                    .isTrue();
        };

        n1.speaker().stop();
        doomed.delete();
        Fault slowApi = n1.dropOutgoing("ip daddr " + lab.controlPlane().host().address(IPV4));
        n1.speaker().start();
        throughout(Duration.ofSeconds(2), stillServed);
        assertThat(via(router, stale)).containsExactly(n1);
        slowApi.heal();
        Await.until("the stale route goes", () -> {
            stillServed.run();
            return router.routes(stale).isEmpty();
        });
        stillServed.run();

        // The kubelet reports this before it stops the Pods of a node that is shutting down.
        n1.setCondition("Ready", false);
        Await.sleep(A_WHILE);
        n1.speaker().stop();
        awaitVia(router, HOST_V4);
    }

    @Test
    void withoutGracefulRestartAStoppingSpeakerWithdrawsAndSaysWhy() {
        Router router = birdOn(routerHost);
        advertise("all", "{}");
        web().expose();
        awaitEveryNode(router, HOST_V4);

        n1.speaker().stop();

        awaitVia(router, HOST_V4, n2, n3);
        assertThat(router.ask("show protocols all")).contains("The Foghorn speaker is stopping");
    }

    @ParameterizedTest
    @EnumSource
    void aWrongAsAndAWrongPasswordAreExplainedOnceAndNoPasswordIsShown(Kind kind) {
        Router router = start(kind, fromNodes(IPV4).routerAs(65010).password("right-horse"));
        secret("auth", "wrong-horse");
        String[] fields = {"peerASN: 65001", "passwordSecret: {name: auth}", "connectTime: 1s"};
        peer(router, fields);
        awaitSession(n1, "router", "lastError", "has the same password");

        secret("auth", "right-horse");
        lab.nodes().forEach(node -> awaitSession(node, "router", "lastError", "the peer is AS 65010, not 65001"));

        secret("auth", "wrong-horse");
        lab.nodes().forEach(node -> awaitSession(node, "router", "lastError", "has the same password"));
        Await.sleep(A_WHILE);
        int writes = lab.cluster().writes().size();
        throughout(
                Duration.ofSeconds(3), () -> assertThat(lab.cluster().writes()).hasSize(writes));
        assertThat(lab.cluster().dump()).doesNotContain("horse");
        lab.foghorn().forEach(pod -> assertThat(pod.log()).noneMatch(line -> line.contains("horse")));
    }

    @Test // MetalLB #2949
    void aFaultyPeerIsSetAsideAloneEvenFromAColdStart() {
        Router router = start(Kind.BIRD, fromNodes(IPV4));
        peer(router, selecting(n1, n3));
        peer("other", "{}", routerHost.address(IPV4), "bfdProfile: late", selecting(n2));
        advertise("all", "{}");
        web().expose();
        n1.speaker().restart();

        awaitVia(router, HOST_V4, n1, n3);
        eventually(() -> assertThat(configurationErrors(n2))
                .contains("BGPPeer metallb-system/other: spec.bfdProfile is \"late\""));
        assertThat(configurationErrors(n1)).isEmpty();
        eventually(
                () -> assertThat(lab.cluster().dump()).contains("reason: \"ConfigurationError\"", "kind: \"Event\""));

        apply("BFDProfile", "{name: late}", "{}");

        awaitEveryNode(router, HOST_V4);
        eventually(() -> assertThat(configurationErrors(n2)).isEmpty());
    }
}
