package dev.foghorn.core.allocate;

import static dev.foghorn.core.allocate.Manifests.pool;
import static dev.foghorn.core.allocate.Manifests.service;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PinnedPoolsTest {
    private final SimulatedCluster cluster = SimulatedCluster.with(pool("open", "203.0.113.0/24"))
            .namespace("red", Map.of())
            .namespace("blue", Map.of("tier", "gold"));

    @Test
    void aPoolPinnedToANamespaceServesItFirstAndNobodyElse() {
        cluster.apply(pool("reds", "192.0.2.1").forNamespaces("red"));

        cluster.create(
                        service("blue/a"),
                        service("blue/asks").fromPool("reds"),
                        service("red/a"),
                        service("red/overflow"))
                .settle();

        assertThat(poolsOf("blue/a", "red/a", "red/overflow")).containsExactly("open", "reds", "open");
        assertThat(cluster.whyPending("blue/asks")).isEqualTo(new Reason.NamespaceNotAdmitted("reds"));
    }

    @Test
    void priorityOneComesFirstZeroLastAndEqualsByName() {
        cluster.apply(pool("a", "192.0.2.1").priority(0))
                .apply(pool("c", "192.0.2.2").priority(20))
                .apply(pool("b", "192.0.2.3").priority(20))
                .apply(pool("d", "192.0.2.4").priority(1));

        cluster.create(service("1"), service("2"), service("3"), service("4"), service("5"))
                .settle();

        assertThat(poolsOf("1", "2", "3", "4", "5")).containsExactly("d", "b", "c", "a", "open");
    }

    @Test
    void namespacesByNameAndByLabelAddUp() {
        cluster.apply(pool("pinned", "192.0.2.0/24").forNamespaces("red").forNamespacesLabelled("tier", "gold"));

        cluster.create(service("red/a"), service("blue/a"), service("a")).settle();

        assertThat(poolsOf("red/a", "blue/a", "a")).containsExactly("pinned", "pinned", "open");
    }

    @Test
    void aServiceSelectorAloneReachesEveryNamespace() {
        cluster.apply(pool("pinned", "192.0.2.0/24").forServicesLabelled("edge", "yes"));

        cluster.create(
                        service("red/a").label("edge", "yes"),
                        service("red/b"),
                        service("asks").requesting("192.0.2.9"))
                .settle();

        assertThat(poolsOf("red/a", "red/b")).containsExactly("pinned", "open");
        assertThat(cluster.whyPending("asks")).isEqualTo(new Reason.LabelsNotAdmitted("pinned"));
    }

    @Test
    void aNamespaceAndAServiceSelectorMustBothMatch() {
        cluster.apply(pool("pinned", "192.0.2.0/24").forNamespaces("red").forServicesLabelled("edge", "yes"));

        cluster.create(
                        service("red/a").label("edge", "yes"),
                        service("red/b"),
                        service("blue/a").label("edge", "yes"))
                .settle();

        assertThat(poolsOf("red/a", "red/b", "blue/a")).containsExactly("pinned", "open", "open");
    }

    @Test
    void aSelectorThatMatchesNoNamespaceAdmitsNobodyUntilOneIsLabelled() {
        cluster.apply(pool("reserved", "192.0.2.0/24").forNamespacesLabelled("tier", "platinum"));
        cluster.create(service("red/a").fromPool("reserved")).settle();
        assertThat(cluster.whyPending("red/a")).isEqualTo(new Reason.NamespaceNotAdmitted("reserved"));

        assertThat(cluster.namespace("red", Map.of("tier", "platinum")).settle().poolOf("red/a"))
                .isEqualTo("reserved");
        assertThat(cluster.namespace("red", Map.of()).settle().addressesOf("red/a"))
                .isEmpty();
    }

    @Test
    void aServiceHeardOfBeforeItsNamespaceWaitsForItsLabels() {
        cluster.apply(pool("gold", "192.0.2.0/24").forNamespacesLabelled("tier", "gold"))
                .create(service("new/a"))
                .settle();
        assertThat(cluster.eventsOn("new/a")).isEmpty();

        assertThat(cluster.namespace("new", Map.of("tier", "gold")).settle().poolOf("new/a"))
                .isEqualTo("gold");
    }

    @Test
    void neitherABetterPoolNorTurningOffAutoAssignMovesAService() {
        cluster.create(service("red/a")).settle();

        cluster.apply(pool("better", "192.0.2.0/24").priority(1))
                .apply(pool("open", "203.0.113.0/24").onRequestOnly())
                .settle();

        assertThat(cluster.writes()).hasSize(1);
    }

    private List<String> poolsOf(String... names) {
        return Stream.of(names).map(cluster::poolOf).toList();
    }
}
