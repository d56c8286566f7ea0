package dev.foghorn.core.election;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.core.cluster.Service.TrafficPolicy.CLUSTER;
import static dev.foghorn.core.cluster.Service.TrafficPolicy.LOCAL;
import static dev.foghorn.core.election.Plan.advertisement;
import static dev.foghorn.core.election.Plan.configuration;
import static dev.foghorn.core.election.Plan.key;
import static dev.foghorn.core.election.Plan.node;
import static dev.foghorn.core.election.Plan.ready;
import static dev.foghorn.core.election.Plan.service;
import static dev.foghorn.core.election.Plan.slice;
import static dev.foghorn.core.election.Plan.terminating;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.config.Scope;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class Layer2PlannerTest {
    private static final Scope ON_EDGE_NODES =
            new Scope(List.of(), List.of(), List.of(Selector.of("edge", "yes")), List.of());

    private final Plan plan = new Plan();
    private final Layer2Planner planner = plan.planner;

    @BeforeEach
    void threeNodes() {
        planner.configure(configuration(advertisement("all", Scope.EVERYTHING)));
        List.of("a", "b", "c").forEach(name -> planner.put(node(name)));
    }

    private void expose(String name, TrafficPolicy policy, String... addresses) {
        planner.put(service(name, policy, Map.of(), List.of(addresses)));
        planner.put(slice(name, IPV4, ready("a")));
        planner.put(slice(name, IPV6, ready("a")));
    }

    @Test // MetalLB #805: sharers with different first addresses put one address on two nodes.
    void servicesThatAreLinkedByAnyAddressAreOneGroupUntilTheLinkGoes() {
        expose("v4", CLUSTER, "192.0.2.1");
        expose("v6", CLUSTER, "2001:db8::1");
        expose("both", CLUSTER, "2001:db8::1", "192.0.2.1");
        assertThat(plan.groups()).singleElement().satisfies(group -> {
            assertThat(group.services()).containsExactly(key("both"), key("v4"), key("v6"));
            assertThat(group.electedBy()).isEqualTo("192.0.2.1");
        });

        planner.remove(planner.service(key("both")).orElseThrow());

        assertThat(plan.groups())
                .extracting(SharingGroup::electedBy)
                .containsExactlyInAnyOrder("192.0.2.1", "2001:db8::1");
    }

    @Test
    void aLoneServiceIsElectedByItsFirstAddressAsInMetalLb() {
        expose("web", CLUSTER, "2001:DB8:0::10", "192.0.2.1");

        assertThat(plan.groups()).extracting(SharingGroup::electedBy).containsExactly("2001:db8::10");
    }

    @Test
    void underPolicyLocalReadyBeatsTerminatingWhichBeatsAMissingFamily() {
        expose("web", LOCAL, "192.0.2.1", "2001:db8::1");
        planner.put(node("d"));
        planner.put(slice("web", IPV4, ready("a"), ready("b"), ready("c")));
        planner.put(slice("web", IPV6, terminating("b"), ready("c")));

        Map<String, Candidate> candidates = plan.groups().iterator().next().candidates();

        assertThat(candidates.keySet().stream()
                        .sorted(Comparator.comparingInt(
                                name -> candidates.get(name).shortfall())))
                .containsExactly("c", "b", "a");
    }

    @Test
    void aChangeTouchesOnlyItsOwnGroup() {
        expose("web", LOCAL, "192.0.2.1");
        expose("wiki", CLUSTER, "192.0.2.2");
        plan.replan();

        planner.put(node("a", "a-label-that-no-selector-reads"));
        planner.put(slice("somebody-elses", IPV4, ready("b")));
        assertThat(plan.replan().services()).isEmpty();

        planner.put(slice("wiki", IPV4, ready("b")));
        assertThat(plan.replan().changesGroups()).isFalse();

        planner.put(slice("web", IPV4, ready("b")));
        assertThat(plan.replan().services()).containsExactly(key("web"));
    }

    @Test
    void eachSilenceNamesItsCause() {
        expose("stray", CLUSTER, "198.51.100.1");
        assertThat(plan.whyNot("stray")).contains("no IPAddressPool");

        expose("web", LOCAL, "2001:db8::1");
        planner.put(slice("web", IPV6));
        assertThat(plan.whyNot("web")).contains("no ready endpoint in the family");

        planner.put(slice("web", IPV6, ready("a"), ready("b")));
        planner.put(node("a", "edge", Layer2Planner.EXCLUDE_LABEL));
        planner.put(node("c", "edge"));
        planner.configure(configuration(advertisement("edge", ON_EDGE_NODES)));
        assertThat(plan.whyNot("web"))
                .containsSubsequence("a: ", "--ignore-exclude-lb", "c: ", "Local", "b: ", "spec.nodeSelectors");

        planner.put(service("web", CLUSTER, Map.of("metallb.io/allow-shared-ip", ""), List.of("2001:db8::1")));
        var anyService = new Selector(Map.of(), List.of());
        planner.configure(
                configuration(advertisement("picky", new Scope(List.of(), List.of(), List.of(), List.of(anyService)))));
        assertThat(plan.whyNot("web")).contains("allow-shared-ip", "\"picky\"");

        planner.configure(configuration());
        assertThat(plan.whyNot("web")).contains("no L2Advertisement", "\"lan\"");
        assertThat(plan.groups()).isEmpty();
    }

    @Property(tries = 300)
    void changesAddUpToThePlanMadeFromScratch(@ForAll long seed) {
        var random = new Random(seed);
        var latest = new LinkedHashMap<String, Consumer<Layer2Planner>>();
        var incremental = new Plan();
        for (int step = 0; step < 60; step++) {
            Map.Entry<String, Consumer<Layer2Planner>> edit = randomEdit(random);
            latest.put(edit.getKey(), edit.getValue());
            edit.getValue().accept(incremental.planner);
            if (random.nextBoolean()) {
                var fresh = new Plan();
                latest.values().forEach(input -> input.accept(fresh.planner));
                assertThat(incremental.groups()).isEqualTo(fresh.groups());
            }
        }
    }

    /** The object that it is about, and the edit. */
    private static Map.Entry<String, Consumer<Layer2Planner>> randomEdit(Random random) {
        String name = "x" + random.nextInt(4);
        boolean remove = random.nextInt(5) == 0;
        return switch (random.nextInt(7)) {
            case 0 -> {
                var edge = advertisement("edge", ON_EDGE_NODES, "eth" + random.nextInt(2));
                var next = random.nextBoolean()
                        ? configuration(edge)
                        : configuration(edge, advertisement("all", Scope.EVERYTHING));
                yield Map.entry("configuration", planner -> planner.configure(next));
            }
            case 1, 2 -> {
                var node = node(
                        name,
                        List.of("edge", "edge", "plain", Layer2Planner.EXCLUDE_LABEL)
                                .get(random.nextInt(4)));
                yield Map.entry(
                        "node " + name, remove ? planner -> planner.remove(node) : planner -> planner.put(node));
            }
            case 3, 4 -> {
                List<String> both = List.of("192.0.2." + random.nextInt(3), "2001:db8::" + random.nextInt(3));
                var service = service(
                        name,
                        random.nextBoolean() ? LOCAL : CLUSTER,
                        Map.of(),
                        both.subList(random.nextInt(2), 1 + random.nextInt(2)));
                yield Map.entry(
                        "service " + name,
                        remove ? planner -> planner.remove(service) : planner -> planner.put(service));
            }
            default -> {
                var slice = slice(
                        name,
                        random.nextBoolean() ? IPV4 : IPV6,
                        ready("x" + random.nextInt(4)),
                        terminating("x" + random.nextInt(4)));
                yield Map.entry(
                        "slice " + slice.name(),
                        remove ? planner -> planner.remove(slice) : planner -> planner.put(slice));
            }
        };
    }
}
