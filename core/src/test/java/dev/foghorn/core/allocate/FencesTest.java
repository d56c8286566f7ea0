package dev.foghorn.core.allocate;

import static dev.foghorn.core.allocate.Manifests.pool;
import static dev.foghorn.core.allocate.Manifests.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.cluster.Service;
import org.junit.jupiter.api.Test;

/** Writes of a killed controller that land after its successor has started, and what guarding against them costs. */
class FencesTest {
    private final SimulatedCluster cluster = SimulatedCluster.with(pool("lan", "192.0.2.1-192.0.2.3"));

    @Test
    void aLateWriteStandsAndItsAddressGoesToNobodyElse() {
        cluster.create(service("gone"), service("late")).deliver(2).plan();
        cluster.delete("gone").create(service("asks").requesting("192.0.2.2"));

        cluster.restartController().plan().sendOrphan(1).settle();

        assertThat(cluster.addressesOf("late")).containsExactly("192.0.2.2");
        assertThat(cluster.whyPending("asks")).isInstanceOf(Reason.AddressTaken.class);
    }

    @Test
    void aLateMoveIsFencedThoughItsCauseIsGone() {
        cluster.create(service("moves")).settle();
        cluster.apply(pool("lan", "192.0.2.2")).plan().send(0, false).deliver(1).plan();
        cluster.apply(pool("lan", "192.0.2.1-192.0.2.2")).create(service("new"));

        cluster.restartController().settle().sendOrphan(0).settle();

        assertThat(cluster.writesTo("moves")).hasSize(1);
        assertThat(cluster.addressesOf("moves")).containsExactly("192.0.2.1");
        assertThat(cluster.addressesOf("new")).containsExactly("192.0.2.2");
    }

    @Test
    void aRestartWithNothingToHandOutWritesNothing() {
        cluster.create(service("holds"), service("waits").fromPool("missing")).settle();

        assertThat(cluster.restartController().plan().inFlight()).isEmpty();
    }

    @Test
    void oneWaitingServiceNeedsNoFence() {
        cluster.create(service("holds")).settle().create(service("waits"));

        cluster.restartController().settle();

        assertThat(cluster.addressesOf("waits")).containsExactly("192.0.2.2");
        assertThat(cluster.fenced()).isEmpty();
    }

    @Test
    void waitingServicesAreFencedOnceEachAndStillServedOldestFirst() {
        cluster.create(service("holds")).settle().create(service("z"), service("a"));

        cluster.restartController().settle();

        assertThat(cluster.fenced()).containsExactly("a", "z");
        assertThat(cluster.addressesOf("z")).containsExactly("192.0.2.2");
        assertThat(cluster.stored("z").annotations()).doesNotContainKey(Service.FENCE_ANNOTATION);
    }

    @Test
    void aFenceThatNeverLandsHoldsOthersUpOnlyUntilThePredecessorIsOutlived() {
        cluster.create(service("refused").fromPool("missing"));
        cluster.restartController().plan().create(service("web")).deliver(1).plan();
        assertThat(cluster.inFlight())
                .map(write -> write.service().key().name())
                .containsExactly("refused");

        cluster.outlivePredecessor().plan().send(1, false);

        assertThat(cluster.addressesOf("web")).containsExactly("192.0.2.1");
    }
}
