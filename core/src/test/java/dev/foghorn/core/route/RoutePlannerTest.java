package dev.foghorn.core.route;

import static dev.foghorn.core.cluster.Service.TrafficPolicy.CLUSTER;
import static dev.foghorn.core.cluster.Service.TrafficPolicy.LOCAL;
import static dev.foghorn.core.route.RoutedCluster.key;
import static dev.foghorn.core.route.RoutedCluster.ready;
import static dev.foghorn.core.route.RoutedCluster.terminating;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.config.BgpManifests;
import dev.foghorn.core.election.Silence;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RoutePlannerTest {
    private static final Prefix HOST = Prefix.of("192.0.2.7/32");
    private static final Prefix BLOCK = Prefix.of("192.0.2.0/24");

    private final RoutedCluster cluster = new RoutedCluster();
    private final BgpManifests make = cluster.make;

    private Set<Prefix> prefixes() {
        cluster.replan();
        return cluster.routes.keySet();
    }

    private Service web() {
        cluster.endpoints("web", ready("n2", 1));
        return cluster.expose("web", "192.0.2.7", CLUSTER);
    }

    @Test
    void aSharedAddressIsWithdrawnWithItsLastLocalEndpoint() {
        cluster.configure(make.advertisement("all"));
        for (String name : List.of("tcp", "udp")) {
            cluster.expose(name, "192.0.2.7", LOCAL);
            cluster.endpoints(name, ready("n1", 1));
        }
        assertThat(prefixes()).containsExactly(HOST);

        cluster.endpoints("tcp", ready("n2", 1));
        assertThat(cluster.replan().routes()).isEmpty();

        cluster.endpoints("udp", ready("n2", 1));
        assertThat(prefixes()).isEmpty();
    }

    @Test
    void communitiesMergeForEachPeerApart() {
        cluster.configure(
                make.advertisement("all", "communities=1:1"), make.advertisement("some", "communities=1:2 peers=b"));
        web();
        cluster.replan();

        assertThat(cluster.routes.get(HOST).get("a").communities()).hasToString("[1:1]");
        assertThat(cluster.routes.get(HOST).get("b").communities()).hasToString("[1:1, 1:2]");
    }

    @Test
    void anAggregateIsAnnouncedBeforeWhatItReplacesIsWithdrawn() {
        cluster.configure(make.advertisement("all"));
        web();
        cluster.replan();

        cluster.configure(make.advertisement("all", "aggregationLength=24"));

        assertThat(cluster.replan().routes().keySet()).containsExactly(BLOCK, HOST);
    }

    @Test
    void bandwidthCountsEachReadyLocalEndpointOnce() {
        String weighted = "aggregationLength=24 foghorn.dev/link-bandwidth-per-endpoint=100";
        cluster.configure(make.advertisement("one", weighted), make.advertisement("two", weighted));
        cluster.expose("web", "192.0.2.7", LOCAL);
        cluster.endpoints("web", ready("n1", 3), terminating("n1"), ready("n2", 5));
        cluster.expose("dns", "192.0.2.8", LOCAL);
        cluster.endpoints("dns", ready("n1", 1));
        cluster.replan();

        assertThat(cluster.routes.get(BLOCK).get("a").megabits()).isEqualTo(400);
    }

    @Test // MetalLB #2577 and #2074
    void terminatingEndpointsDrawTrafficOnlyIfNoOtherNodeWould() {
        cluster.configure(make.advertisement("all"));
        cluster.expose("web", "192.0.2.7", LOCAL);
        cluster.endpoints("web", terminating("n1"), ready("n2", 1));
        assertThat(prefixes()).isEmpty();

        cluster.put(BgpManifests.node("n2", "a-rack-without-peer-b"));
        assertThat(prefixes()).containsExactly(HOST);

        cluster.put(BgpManifests.node("n2", "a"));
        cluster.endpoints("web", terminating("n1"), terminating("n2"));
        assertThat(prefixes()).containsExactly(HOST);
    }

    @Test
    void aConflictBetweenServiceSelectorsWithdrawsOnlyThatServiceAndSaysWhy() {
        cluster.configure(make.advertisement("all"), make.advertisement("vip", "services=app:web localPref=200"));
        Service web = web();
        cluster.expose("dns", "192.0.2.8", CLUSTER);
        cluster.endpoints("dns", ready("n2", 1));

        assertThat(prefixes()).containsExactly(Prefix.of("192.0.2.8/32"));
        assertThat(cluster.planner
                        .silence(web, new Silence.NoAdvertisement("p"))
                        .orElseThrow()
                        .notice()
                        .message())
                .contains("n1, n2: BGPAdvertisements \"all\" and \"vip\"");
    }

    @Test
    void aDrainedNodeWithdrawsAndTheServiceIsStillNotSilent() {
        cluster.configure(make.advertisement("all"));
        Service web = web();
        cluster.replan();
        assertThat(cluster.planner.peersOf(key("web"))).containsExactly("a", "b");

        cluster.put(new Node("n1", "n1", Map.of(), Map.of("foghorn.dev/drain", ""), true, false, List.of(), List.of()));

        assertThat(prefixes()).isEmpty();
        assertThat(cluster.planner.silence(web, new Silence.NoAdvertisement("p")))
                .isEmpty();
    }

    @Property(tries = 300)
    void anyOrderOfEventsGivesThePlanMadeFromScratch(@ForAll long seed) {
        var random = new Random(seed);
        var any = new RoutedCluster();
        List<String> options = List.of(
                "aggregationLength=24",
                "peers=b",
                "nodes=rack:a",
                "services=app:s1",
                "localPref=200",
                "communities=1:1",
                "communities=1:2",
                "foghorn.dev/link-bandwidth-per-endpoint=10");
        Supplier<String> option = () -> options.get(random.nextInt(options.size()));
        Supplier<String> node = () -> "n" + random.nextInt(1, 3);
        for (int step = 0; step < 60; step++) {
            String service = "s" + random.nextInt(4);
            switch (random.nextInt(7)) {
                case 0 ->
                    any.configure(
                            any.make.advertisement("x", option.get()),
                            any.make.advertisement("y", option.get(), option.get()));
                case 1 -> any.put(BgpManifests.node(node.get(), random.nextBoolean() ? "a" : "b"));
                case 2 -> any.delete(service);
                case 3, 4 ->
                    any.expose(service, "192.0.2." + random.nextInt(2), random.nextBoolean() ? LOCAL : CLUSTER);
                default -> any.endpoints(service, ready(node.get(), random.nextInt(1, 3)), terminating(node.get()));
            }
            if (random.nextBoolean()) {
                any.replan();
                assertThat(any.routes).isEqualTo(any.fromScratch());
            }
        }
    }
}
