package dev.foghorn.lab.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.lab.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.host.Link;
import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.host.Segment;
import dev.foghorn.lab.router.Route;
import dev.foghorn.lab.router.Router;
import dev.foghorn.lab.router.Router.Kind;
import dev.foghorn.lab.router.Sessions;
import dev.foghorn.lab.router.Sessions.Feature;
import dev.foghorn.lab.support.TextFiles;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sessions and attributes, against each router that has the feature. */
class BgpRoutersIT extends BgpScenario {
    @ParameterizedTest
    @EnumSource
    void anExternalRouterGetsEveryAttributeOverOneSignedSession(Kind kind) {
        Router router = start(
                kind,
                new Sessions()
                        .routerAs(4_200_000_001L)
                        .from(lab.nodes(), IPV4, 4_200_000_101L)
                        .password("s3cret"));
        secret("auth", "s3cret");
        peer(
                router,
                "myASN: 4200000101",
                "peerASN: 4200000001",
                "passwordSecret: {name: auth}",
                "dualStackAddressFamily: true");
        apply("Community", "{name: names}", "{communities: [{name: edge, value: '64501:7'}]}");
        advertise("all", "{communities: [edge, 'large:4200000101:1:7']}");
        Service web = dualStackWeb().expose();
        for (Prefix prefix : List.of(HOST_V4, HOST_V6)) {
            awaitEveryNode(router, prefix);
            awaitPaths(
                    router,
                    prefix,
                    route -> assertThat(route)
                            .isEqualTo(new Route(
                                    route.nextHop(),
                                    "IGP",
                                    "4200000101",
                                    100,
                                    OptionalLong.empty(),
                                    Set.of("64501:7", "large:4200000101:1:7"),
                                    0)));
        }
        Set<String> connections = router.connections();

        apply("BGPAdvertisement", """
                {name: all, annotations: {foghorn.dev/as-path-prepend: "1", foghorn.dev/med: "50", foghorn.dev/link-bandwidth-per-endpoint: "100"}}""", "{aggregationLength: 24, aggregationLengthV6: 64}");

        for (Prefix prefix : List.of(BLOCK_V4, new Prefix(V6, 64))) {
            awaitPaths(
                    router,
                    prefix,
                    route -> assertThat(route)
                            .isEqualTo(new Route(
                                    route.nextHop(),
                                    "IGP",
                                    "4200000101 4200000101",
                                    100,
                                    OptionalLong.of(50),
                                    Set.of(),
                                    100)));
        }
        awaitVia(router, HOST_V4);
        awaitVia(router, HOST_V6);
        web.delete();
        awaitVia(router, BLOCK_V4);
        assertThat(router.connections()).isEqualTo(connections);
    }

    @ParameterizedTest
    @EnumSource
    void anInternalRouterGetsBothFamiliesAndLocalPrefOverIpv6(Kind kind) {
        Router router = start(kind, fromNodes(IPV6).routerAs(NODE_AS));
        peer(
                "router",
                "{}",
                routerHost.address(IPV6),
                "peerASN: null",
                "dynamicASN: internal",
                "dualStackAddressFamily: true");
        advertise("all", "{localPref: 250}");
        dualStackWeb().expose();

        for (Prefix prefix : List.of(HOST_V4, HOST_V6)) {
            awaitEveryNode(router, prefix);
            awaitPaths(router, prefix, route -> {
                assertThat(route.localPref()).isEqualTo(250);
                assertThat(route.asPath()).isEmpty();
                assertThat(route.nextHop().family()).isEqualTo(prefix.family());
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void localAsnAndRouterIdAreShownAndAnOperatorsMessageComesBack(Kind kind) {
        Router router = start(kind, new Sessions().from(n1.address(IPV4), 64999));
        peer(router, "localASN: 64999", "peerASN: null", "dynamicASN: external", "routerID: 10.10.10.1", selecting(n1));
        advertise("all", "{}");
        web().expose();
        eventually(() ->
                assertThat(router.routes(HOST_V4)).extracting(Route::asPath).containsExactly("64999"));
        assertThat(router.ask(
                        switch (kind) {
                            case FRR -> "show bgp neighbors";
                            case BIRD -> "show protocols all";
                            case GOBGP -> "neighbor " + n1.address(IPV4);
                        }))
                .contains("10.10.10.1");

        router.shutDown(n1.address(IPV4), "back at ten");

        eventually(() -> assertThat(n1.speaker().log())
                .anyMatch(line -> line.contains("administrative shutdown") && line.contains("back at ten")));
    }

    @ParameterizedTest
    @EnumSource(names = {"FRR", "BIRD"})
    void aRouterWithNoCapabilitiesGetsIpv4AndALargeAsInTwoBytes(Kind kind) {
        Router router = start(
                kind,
                new Sessions()
                        .from(lab.nodes(), IPV4, kind == Kind.BIRD ? 23456 : NODE_AS)
                        .with(Feature.NO_CAPABILITIES, Feature.NO_IPV6));
        long ours = kind == Kind.BIRD ? 4_200_000_101L : NODE_AS;
        peer(router, "myASN: " + ours, "dualStackAddressFamily: true");
        advertise("all", "{}");
        dualStackWeb().expose();

        awaitPaths(router, HOST_V4, route -> assertThat(route.asPath()).isEqualTo(String.valueOf(ours)));
        awaitSession(n1, "router", "warnings", "IPv6 family not negotiated"); // cilium#24362
    }

    @ParameterizedTest
    @EnumSource(names = {"FRR", "BIRD"})
    void trafficSpreadsOverEveryNodeAndAvoidsADrainedOne(Kind kind) {
        Router router = start(kind, fromNodes(IPV4));
        peer(router, "dualStackAddressFamily: true");
        advertise("all", "{}");
        dualStackWeb().expose();

        eventually(() -> assertThat(entryNodes(V4)).containsOnly("n1", "n2", "n3"));
        assertThat(lab.client().fetchOverUdp(V4).server()).isEqualTo("backend");
        assertThat(lab.client().fetch(V6).server()).isEqualTo("backend");

        n1.cordon(); // MetalLB PR #2470: a cordon is not a drain.
        n2.annotate("foghorn.dev/drain", "true");

        eventually(() -> assertThat(entryNodes(V4)).containsOnly("n1", "n3"));
        assertThat(router.established()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void aRouterTwoHopsAwayPeersWithMultihopBfd(Kind kind) {
        Segment core = lab.addSegment("core");
        Link uplink = routerHost.addLink("eth1", core);
        var far = new Host("far", 5, core);
        far.run("ip route add default via " + uplink.address(IPV4));
        n1.run("ip route add 10.2.0.0/16 via " + routerHost.address(IPV4));
        n1.repairs().add(() -> n1.run("ip route delete 10.2.0.0/16"));
        Router router =
                start(kind, far, new Sessions().from(n1.address(IPV4), NODE_AS).with(Feature.MULTIHOP, Feature.BFD));
        apply("BFDProfile", "{name: bfd}", "{minimumTtl: 60}");
        peer(router, "ebgpMultiHop: true", "bfdProfile: bfd", selecting(n1));
        advertise("all", "{}");
        web().expose();

        awaitVia(router, HOST_V4, n1);
        if (kind != Kind.GOBGP) {
            awaitSession(n1, "far", "bfd", "Up");
            eventually(() -> assertThat(router.bfdSessionsUp()).isOne());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FRR", "BIRD"})
    void anUnnumberedLinkCarriesBothFamiliesWithAndWithoutBfd(Kind kind) {
        Segment cable = lab.addSegment("cable");
        Link theirs = routerHost.addLink("eth1", cable);
        Link ours = n1.addLink("eth1", cable);
        List.of(routerHost, n1).forEach(host -> host.run("ip address flush dev eth1 scope global"));
        String[] unnumbered = {"peerAddress: null", "interface: eth1", selecting(n1)};
        peer("router", "{}", V4, unnumbered);
        awaitSession(n1, "router", "lastError", "no router advertisement has been heard on eth1");
        Router router =
                start(kind, new Sessions().unnumbered(theirs, ours, NODE_AS).with(Feature.BFD));
        advertise("all", "{}");
        dualStackWeb().expose();

        for (Prefix prefix : List.of(HOST_V4, HOST_V6)) {
            eventually(() ->
                    assertThat(router.routes(prefix)).extracting(Route::nextHop).containsExactly(ours.linkLocal()));
        }
        Set<String> connections = router.connections();
        apply("BFDProfile", "{name: bfd}", PATIENT_BFD);
        peer(
                "router",
                "{}",
                V4,
                Stream.concat(Stream.of(unnumbered), Stream.of("bfdProfile: bfd"))
                        .toArray(String[]::new));

        eventually(() -> assertThat(router.bfdSessionsUp()).isOne());
        assertThat(router.connections()).isEqualTo(connections);
        assertThat(n1.run("ip -6 route show default") + routerHost.run("ip -6 route show default"))
                .isEmpty();
        if (kind == Kind.FRR) { // BIRD 2.0 cannot give the kernel an IPv4 route with an IPv6 gateway.
            assertThat(lab.client().fetch(V4).node()).isEqualTo("n1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLinkWithNoIpv4AddressSendsIpv4RoutesWithAnIpv6NextHop(Kind kind) {
        Segment modern = lab.addSegment("modern");
        Link theirs = routerHost.addLink("eth1", modern);
        Link ours = n1.addLink("eth1", modern);
        n1.run("ip -4 address flush dev eth1");
        Router router =
                start(kind, new Sessions().from(ours.address(IPV6), NODE_AS).with(Feature.EXTENDED_NEXT_HOP));
        peer("router", "{}", theirs.address(IPV6), "dualStackAddressFamily: true", selecting(n1));
        advertise("all", "{}");
        web().expose();

        eventually(() ->
                assertThat(router.routes(HOST_V4)).extracting(Route::nextHop).containsExactly(ours.address(IPV6)));
    }

    @ParameterizedTest
    @EnumSource
    void theExamplesInTheDocsWork(Kind kind) {
        String page = TextFiles.read(Sandbox.project().resolve("docs/bgp.md"));
        Function<String, String> exampleUnder =
                heading -> Pattern.compile("(?is)\n#+ " + heading + "\n.*?```\\w*\n(.*?)```")
                        .matcher(page)
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1);
        Router router = untilTheEnd(kind.on(routerHost)).start(exampleUnder.apply(kind.name()));
        lab.cluster().apply(exampleUnder.apply("A first session"));

        web().expose();

        awaitEveryNode(router, HOST_V4);
        if (kind != Kind.GOBGP) {
            eventually(() -> assertThat(router.bfdSessionsUp()).isEqualTo(3));
            eventually(() -> assertThat(entryNodes(V4)).containsOnly("n1", "n2", "n3"));
        }
    }
}
