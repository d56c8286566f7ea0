package dev.foghorn.lab.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.router.Route;
import dev.foghorn.lab.router.Router;
import dev.foghorn.lab.router.Router.Kind;
import dev.foghorn.lab.router.Sessions;
import dev.foghorn.lab.router.Sessions.Feature;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which node tells which peer of which Service. */
class BgpSelectionIT extends BgpScenario {
    @Test
    void localServicesOnOneAddressFollowTheirEndpointsAndSoDoTheirStatuses() {
        Router router = birdOn(routerHost);
        advertise("all", "{}");
        Service web = web().local().sharing("x").on(n1, n2).expose();
        Service mail = lab.service("mail")
                .requesting(V4.toString())
                .local()
                .sharing("x")
                .port(25)
                .on(n1, n2)
                .expose();
        List.of(web, mail).forEach(service -> service.patch("{\"spec\": {\"selector\": {\"app\": \"x\"}}}"));
        eventually(() -> assertThat(bgpStatuses())
                .containsExactly("mail n1 [router]", "mail n2 [router]", "web n1 [router]", "web n2 [router]"));
        eventually(() -> assertThat(entryNodes(V4)).containsOnly("n1", "n2"));

        web.moveEndpointsTo(n2);
        throughout(A_WHILE, () -> assertThat(via(router, HOST_V4)).containsExactly(n1, n2));
        mail.setEndpoints(List.of(n2), List.of(n1));

        awaitVia(router, HOST_V4, n2);
        eventually(() -> assertThat(bgpStatuses()).containsExactly("mail n2 [router]", "web n2 [router]"));
        assertThat(web.events())
                .anyMatch(event -> event.getMessage().equals("announcing from node \"n2\" with protocol \"bgp\""));
    }

    @Test // MetalLB #2274
    void unfitNodesKeepTheirSessionsAndOnlyAServiceThatNobodyAdvertisesIsWarned() {
        Router router = birdOn(routerHost);
        advertise("all", "{}");
        Service web = web().expose();
        n1.setCondition("NetworkUnavailable", true);
        n2.label(EXCLUDE_LABEL, "");
        awaitVia(router, HOST_V4, n3);
        Service idle = lab.service("idle").on().expose();
        eventually(() -> assertThat(idle.warnings()).anyMatch(warning -> warning.contains("no ready endpoint")));
        assertThat(web.warnings()).isEmpty();

        n3.label(EXCLUDE_LABEL, "");

        awaitVia(router, HOST_V4);
        eventually(() -> assertThat(web.warnings())
                .anyMatch(warning -> warning.contains("n2, n3: the Node has the label " + EXCLUDE_LABEL)));
        assertThat(router.established()).isEqualTo(3);
    }

    @Test
    void advertisementsChoosePeersAndNodes() {
        Router first = birdOn(routerHost);
        eventually(() -> assertThat(first.established()).isEqualTo(3));
        Router second = birdOn(secondRouterHost);
        advertise("a", "{peers: [router], communities: ['1:1'], nodeSelectors: [{matchLabels: {edge: a}}]}");
        advertise("b", "{peers: [router2, unknown], communities: ['2:2'], " + selecting(n1, n3) + "}");
        n1.label("edge", "a");
        web().expose();

        awaitVia(first, HOST_V4, n1);
        awaitVia(second, HOST_V4, n1, n3);
        assertThat(first.routes(HOST_V4)).allMatch(route -> route.communities().equals(Set.of("1:1")));
        assertThat(second.routes(HOST_V4)).allMatch(route -> route.communities().equals(Set.of("2:2")));
        eventually(() -> assertThat(bgpStatuses()).containsExactly("web n1 [router, router2]", "web n3 [router2]"));

        n2.label("edge", "a");
        n1.unlabel("edge");

        awaitVia(first, HOST_V4, n2);
        eventually(() ->
                assertThat(bgpStatuses()).containsExactly("web n1 [router2]", "web n2 [router]", "web n3 [router2]"));
    }

    @Test
    void advertisementsChoosePoolsAndServicesAndOverlapsMerge() {
        Router router = birdOn(routerHost);
        apply(
                "IPAddressPool",
                "{name: range, labels: {tier: gold}}",
                "{addresses: [203.0.113.10-203.0.113.20], autoAssign: false}");
        advertise("gold", "{ipAddressPoolSelectors: [{matchLabels: {tier: gold}}], communities: ['1:1']}");
        advertise(
                "apps", "{serviceSelectors: [{matchLabels: {app: a}}, {matchLabels: {app: b}}], communities: ['2:2']}");
        Service web = web().label("app", "a").expose();
        lab.service("gold")
                .label("app", "b")
                .annotation("metallb.io/address-pool", "range")
                .expose();
        Prefix gold = Prefix.of("203.0.113.10/32");
        awaitPaths(router, HOST_V4, route -> assertThat(route.communities()).containsOnly("2:2"));
        awaitPaths(router, gold, route -> assertThat(route.communities()).containsOnly("1:1", "2:2"));

        web.patch("{\"metadata\": {\"labels\": {\"app\": \"c\"}}}");
        awaitVia(router, HOST_V4);

        advertise("apps", "{ipAddressPools: [routed], serviceSelectors: [{matchLabels: {app: c}}]}");
        advertise("summary", "{ipAddressPools: [routed], aggregationLength: 24}");
        awaitEveryNode(router, HOST_V4, BLOCK_V4);
        awaitPaths(router, gold, route -> assertThat(route.communities()).containsOnly("1:1"));
    }

    @Test
    void eachNodeMayHaveAnAsOfItsOwn() {
        Router router =
                start(Kind.BIRD, new Sessions().from(n1.address(IPV4), 65001).from(n2.address(IPV4), 65002));
        peer("one", "{}", routerHost.address(IPV4), "myASN: 65001", selecting(n1));
        peer("two", "{}", routerHost.address(IPV4), "myASN: 65002", selecting(n2));
        peer("three", "{}", secondRouterHost.address(IPV4), "peerASN: null", "dynamicASN: internal", selecting(n3));
        start(Kind.BIRD, secondRouterHost, fromNodes(IPV4));
        advertise("all", "{}");
        web().expose();

        eventually(() ->
                assertThat(router.routes(HOST_V4)).extracting(Route::asPath).containsOnly("65001", "65002"));
        eventually(() -> assertThat(n3.speaker().log())
                .anyMatch(line -> line.contains("the peer is AS 64500, but dynamicASN is internal")));
    }

    @Test // MetalLB #1944 and #181
    void anEditResetsOnlyTheSessionsThatItMust() {
        apply("BFDProfile", "{name: bfd}", PATIENT_BFD);
        Router steady = start(Kind.BIRD, fromNodes(IPV4).with(Feature.BFD));
        Router edited = start(Kind.BIRD, secondRouterHost, fromNodes(IPV4).with(Feature.BFD));
        peer(steady, "bfdProfile: bfd");
        peer(edited, "bfdProfile: bfd");
        advertise("all", "{}");
        eventually(() -> assertThat(List.of(steady, edited))
                .allMatch(router -> router.bfdSessionsUp() == 3 && router.established() == 3));
        Set<String> before = steady.connections();
        Set<String> editedBefore = edited.connections();

        Service brief = web().expose();
        awaitEveryNode(steady, HOST_V4);
        brief.delete();
        awaitVia(steady, HOST_V4);
        web().expose();
        n1.label("any", "thing");
        apply("BFDProfile", "{name: bfd}", "{receiveInterval: 400, transmitInterval: 400, detectMultiplier: 5}");
        peer(edited, "bfdProfile: bfd", "connectTime: 2s");
        advertise("all", "{communities: ['1:1']}");
        awaitPaths(edited, HOST_V4, route -> assertThat(route.communities()).containsOnly("1:1"));
        assertThat(edited.connections()).isEqualTo(editedBefore);

        peer(edited, "bfdProfile: bfd", selecting(n2));
        awaitVia(edited, HOST_V4, n2);
        peer(edited, "bfdProfile: bfd", "holdTime: 30s");
        awaitSession(n2, "router2", "holdSeconds", "30");
        awaitEveryNode(edited, HOST_V4);

        assertThat(steady.connections()).isEqualTo(before);
    }

    @Test // MetalLB #926
    void aRouterThatUsesOnePathMovesToTheOtherOnWithdrawal() {
        peer(start(Kind.FRR, fromNodes(IPV4).with(Feature.ONE_PATH)));
        advertise("all", "{}");
        Service web = web().local().on(n1, n2).expose();
        lab.nodes().subList(0, 2).forEach(node -> awaitSession(node, "router", "prefixesSent", "1"));
        Set<String> chosen = entryNodes(V4);
        assertThat(chosen).hasSize(1);
        Host other = chosen.contains("n1") ? n2 : n1;

        web.moveEndpointsTo(other);

        eventually(() -> assertThat(entryNodes(V4)).containsOnly(other.name()));
    }
}
