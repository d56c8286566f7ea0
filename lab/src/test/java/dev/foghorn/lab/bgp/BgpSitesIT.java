package dev.foghorn.lab.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.lab.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Fault;
import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.router.Capture;
import dev.foghorn.lab.router.Route;
import dev.foghorn.lab.router.Router;
import dev.foghorn.lab.router.Router.Kind;
import dev.foghorn.lab.router.Sessions;
import dev.foghorn.lab.router.Sessions.Feature;
import dev.foghorn.lab.support.TextFiles;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole configurations of the kinds that people run, and what they put on the wire. */
class BgpSitesIT extends BgpScenario {
    @Test // MetalLB #266 and cilium#40944
    void tsharkFindsNothingWrongAndLocalPrefGoesOnlyToTheInternalPeer() {
        Capture wire = untilTheEnd(new Capture(n1.eth0()));
        Router external = start(Kind.BIRD, fromNodes(IPV4).with(Feature.BFD));
        Router internal = start(Kind.FRR, secondRouterHost, fromNodes(IPV4).routerAs(NODE_AS));
        apply("BFDProfile", "{name: bfd}", PATIENT_BFD);
        peer(external, "bfdProfile: bfd", "enableGracefulRestart: true", "dualStackAddressFamily: true", selecting(n1));
        peer(internal, "peerASN: " + NODE_AS, selecting(n1));
        apply(
                "BGPAdvertisement",
                "{name: all, annotations: {foghorn.dev/link-bandwidth-per-endpoint: '10'}}",
                "{localPref: 250, communities: ['1:2', 'large:1:2:3']}");
        Service web = dualStackWeb().expose();
        for (Router router : List.of(external, internal)) {
            awaitVia(router, HOST_V4, n1);
            router.requestRefresh();
        }
        String ours = "eth.src == " + n1.mac();
        eventually(() -> assertThat(wire.values(ours + " && bgp.nlri_prefix == " + V4, "ip.dst"))
                .hasSize(4));
        web.delete();
        awaitVia(external, HOST_V6);
        lab.cluster().delete("BGPPeer", "router");
        eventually(() ->
                assertThat(wire.values(ours, "bgp.notify.minor_error_cease")).containsExactly("3"));

        assertThat(wire.complaints(ours)).isEmpty();
        assertThat(wire.values(ours + " && bgp.update.path_attribute.local_pref", "ip.dst"))
                .containsOnly(secondRouterHost.address(IPV4).toString());
        assertThat(wire.values(ours, "bgp.update.path_attribute.type_code"))
                .containsOnly("1", "2", "3", "5", "8", "14", "15", "16", "32");
        assertThat(wire.values(ours + " && (bgp || bfd)", "ip.ttl")).containsOnly("255");
    }

    @Test
    void twoTopOfRackRouters() {
        addAddress(routerHost, "10.61.1.2/24");
        addAddress(secondRouterHost, "10.61.1.3/24");
        addAddress(n1, "10.61.1.11/24");
        n1.label("rack", "1");
        Supplier<Sessions> rack = () -> new Sessions().routerAs(65010).from(IpAddress.of("10.61.1.11"), 4_200_000_101L);
        Capture wire = untilTheEnd(new Capture(n1.eth0()));
        Router a = start(Kind.BIRD, rack.get().password("lab-only-example").with(Feature.BFD));
        Router b = start(Kind.FRR, secondRouterHost, rack.get().with(Feature.GRACEFUL_RESTART));
        lab.cluster().delete("IPAddressPool", "routed");
        lab.cluster().apply(TextFiles.read(manifest("top-of-rack.yaml")));

        List<IpAddress> addresses = Stream.of("one", "two")
                .map(name -> lab.service(name).expose().address())
                .toList();

        for (Router router : List.of(a, b)) {
            addresses.forEach(address -> eventually(() -> assertThat(router.routes(new Prefix(address, 32)))
                    .extracting(Route::communities)
                    .containsExactly(Set.of("65535:65281", "65010:20", "large:4200000101:1:7"))));
            assertThat(router.routes(BLOCK_V4)).extracting(Route::communities).containsExactly(Set.of());
        }
        awaitSession(n1, "rack1-a", "bfd", "Up");
        awaitSession(n1, "rack1-b", "keepaliveSeconds", "30");
        eventually(() -> assertThat(wire.values("ip.src == 10.61.1.11", "bgp.update.path_attribute.type_code"))
                .containsOnly("1", "2", "3", "8", "32"));
        assertThat(session(n2, "rack1-a").isMissingNode()).isTrue();
    }

    @Test
    void aTemplatedHomeConfigurationWithTwoMistakes() {
        addAddress(routerHost, "172.22.0.1/24");
        addAddress(n1, "172.22.0.11/24");
        Router firewall = start(Kind.BIRD, new Sessions().routerAs(64513).from(IpAddress.of("172.22.0.11"), 64513));
        lab.cluster().delete("IPAddressPool", "routed");
        for (String document : TextFiles.read(manifest("templated.yaml")).split("(?m)^---\n", -1)) {
            if (document.contains("# Refused")) {
                assertThatThrownBy(() -> lab.cluster().apply(document)).isInstanceOf(KubernetesClientException.class);
            } else {
                lab.cluster().apply(document);
            }
        }

        IpAddress address = lab.service("web").expose().address();

        assertThat(address).hasToString("172.22.50.0");
        eventually(
                () -> assertThat(lab.cluster().dump()).contains("ConfigurationWarning", "which means the whole block"));
        eventually(() -> assertThat(firewall.routes(new Prefix(address, 32)))
                .extracting(Route::asPath)
                .containsExactly(""));
        assertThat(lab.holder(address)).isIn(lab.nodes());
    }

    @Test // MetalLB #114
    void besideCalicoTheCollisionIsNamedAndBothWaysRoundItWork() {
        addAddress(n1, "10.1.0.111/16");
        Router router = start(Kind.BIRD, fromNodes(IPV4).from(IpAddress.of("10.1.0.111"), NODE_AS));
        Router calico = untilTheEnd(Kind.BIRD.on(n1)).start("""
                log stderr all;
                router id 10.1.0.11;
                protocol device {}
                protocol bgp rack { local as 64501; neighbor 10.1.0.1 as 64500; connect delay time 1; ipv4 { import none; export all; }; }
                protocol bgp foghorn { local 127.0.0.1 as 64501; neighbor 127.0.0.2 as 64501; passive; ipv4 { import all; export none; }; }
                """);
        eventually(() -> assertThat(router.established()).isOne());

        advertise("all", "{}");
        web().expose().address();

        peer(router, selecting(n1));
        awaitSession(n1, "router", "lastError", "collision with another BGP speaker on this node, such as Calico");

        peer(router, "sourceAddress: 10.1.0.111", selecting(n1));
        eventually(() -> assertThat(router.routes(HOST_V4))
                .extracting(Route::nextHop)
                .containsExactly(IpAddress.of("10.1.0.111")));

        peer(
                "router",
                "{foghorn.dev/next-hop: node}",
                IpAddress.of("127.0.0.1"),
                "peerASN: 64501",
                "sourceAddress: 127.0.0.2",
                selecting(n1));
        awaitVia(calico, HOST_V4, n1);
        awaitVia(router, HOST_V4, n1);
    }

    @ParameterizedTest
    @EnumSource
    void theSourceAddressIsTheNextHopUnlessAnAnnotationSaysOtherwise(Kind kind) {
        IpAddress source = IpAddress.of("10.1.0.111");
        addAddress(n1, source + "/16");
        Router router = start(kind, new Sessions().from(source, NODE_AS));
        advertise("all", "{}");
        web().expose();

        peer(router, "sourceAddress: " + source, selecting(n1));
        eventually(() ->
                assertThat(router.routes(HOST_V4)).extracting(Route::nextHop).containsExactly(source));

        peer(
                "router",
                "{foghorn.dev/next-hop: node}",
                routerHost.address(IPV4),
                "sourceAddress: " + source,
                selecting(n1));
        awaitVia(router, HOST_V4, n1);
    }

    @ParameterizedTest
    @EnumSource
    void anIpv6SessionIsSignedToo(Kind kind) {
        Router router = start(kind, fromNodes(IPV6).password("s3cret"));
        secret("auth", "s3cret");
        peer("router", "{}", routerHost.address(IPV6), "passwordSecret: {name: auth}");
        advertise("all", "{}");
        dualStackWeb().expose();

        awaitEveryNode(router, HOST_V6);
    }

    /** The kernel has no VRF device, but a socket is bound to a link in just the same way. */
    @ParameterizedTest
    @EnumSource(names = {"FRR", "BIRD"})
    void theVrfFieldBindsSessionsToADevice(Kind kind) {
        Router router = start(kind, fromNodes(IPV4).with(Feature.BFD));
        n1.addLink("eth1", lab.addSegment("elsewhere"));
        apply("BFDProfile", "{name: bfd}", PATIENT_BFD);

        peer(router, "vrf: red", selecting(n1));
        awaitSession(n1, "router", "lastError", "cannot use device red: No such device");
        peer(router, "vrf: eth1", "connectTime: 1s", selecting(n1));
        awaitSession(n1, "router", "lastError", "does not answer");
        peer(router, "vrf: eth0", "bfdProfile: bfd", selecting(n1));

        awaitSession(n1, "router", "bfd", "Up");
        awaitSession(n1, "router", "state", "Established");
        assertThat(n1.run("ss -Hnatu '( dport = :179 or sport = :3784 )' | grep -v TIME-WAIT")
                        .lines())
                .hasSize(2)
                .allMatch(socket -> socket.contains("%eth0"));
    }

    @Test // MetalLB #628
    void aStatefulRouterThatMissesTheRepliesBreaksTrafficWhileTheStatusShowsTheRouteSent() {
        Router router = birdOn(routerHost);
        advertise("all", "{}");
        web().expose();
        awaitEveryNode(router, HOST_V4);
        eventually(() -> assertThat(entryNodes(V4)).hasSize(3));

        Fault stateful = routerHost.dropForwarded("ct state invalid");

        assertThat(lab.client().tryFetch(V4, 80)).isEmpty();
        awaitSession(n1, "router", "prefixesSent", "1");
        stateful.heal();
        assertThat(lab.client().fetch(V4).server()).isEqualTo("backend");
    }

    @Test
    void aSpeakerWithNoPeerHasNoBgpThreadOrSocket() {
        n1.speaker().restart();
        Router router = start(Kind.BIRD, fromNodes(IPV4));
        peer(router, selecting(n2));
        advertise("all", "{}");
        web().expose();
        awaitVia(router, HOST_V4, n2);

        Function<Node, List<String>> threads = node -> node.run("cat /proc/%d/task/*/comm || true"
                        .formatted(node.speaker().pid()))
                .lines()
                .toList();
        assertThat(threads.apply(n2)).contains("bgp");
        assertThat(threads.apply(n1)).doesNotContain("bgp");
        assertThat(n2.run("ss -Hltn 'sport = :179'")).isEmpty();
    }

    private static Path manifest(String name) {
        return Sandbox.project().resolve("lab/src/test/resources/bgp").resolve(name);
    }
}
