package dev.foghorn.core.allocate;

import static dev.foghorn.core.allocate.Manifests.pool;
import static dev.foghorn.core.allocate.Manifests.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.AddressRange;
import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.allocate.Manifests.PoolManifest;
import dev.foghorn.core.allocate.Manifests.ServiceManifest;
import dev.foghorn.core.cluster.Service;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/** The allocator's promises, over random histories of a few Services that compete for a few addresses. */
class RandomHistoryTest {
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "team/e", "team/f");

    private record Named<T>(String name, T value) {
        @Override
        public String toString() {
            return name;
        }
    }

    record Step(String text, Consumer<SimulatedCluster> action) {
        @Override
        public String toString() {
            return text;
        }
    }

    private static final List<Named<Consumer<ServiceManifest>>> TRAITS = List.of(
            new Named<>("plain", service -> service.requesting("").fromPool("").loadBalancer(true)),
            new Named<>("key k on 80", service -> service.sharing("k").port(80)),
            new Named<>("key k on 81", service -> service.sharing("k").port(81)),
            new Named<>("key k on 82", service -> service.sharing("k").port(82)),
            new Named<>("key j", service -> service.sharing("j")),
            new Named<>("Local", service -> service.local("web")),
            new Named<>("asks for .1", service -> service.requesting("192.0.2.1")),
            new Named<>("asks for a pair", service -> service.requireDualStack().requesting("192.0.2.2,2001:db8::1")),
            new Named<>("asks for pool extra", service -> service.fromPool("extra")),
            new Named<>("prefers dual stack", ServiceManifest::preferDualStack),
            new Named<>("requires dual stack", ServiceManifest::requireDualStack),
            new Named<>("IPv4 only", service -> service.families(Service.FamilyPolicy.SINGLE_STACK, Family.IPV4)),
            new Named<>("ClusterIP", service -> service.loadBalancer(false)));

    @Property(tries = 2000)
    void noAddressMovesOrIsGivenTwiceWithoutAnEditThatCallsForIt(@ForAll("harmlessHistories") List<Step> history) {
        var cluster = newCluster();
        cluster.checkingEachWrite(write -> {
            assertThat(write.after().ingress())
                    .as("addresses kept by %s", write.after().key())
                    .containsAll(write.before().ingress());
            assertSharedOnlyByAgreement(cluster.services());
        });
        play(history, cluster);
    }

    /** Users can edit two sharers into a conflict, so here only the controller's own writes are held to account. */
    @Property(tries = 2000)
    void anAddressIsNeverHandedOnWhileAnotherStatusShowsIt(@ForAll("anyHistories") List<Step> history) {
        var cluster = newCluster();
        cluster.checkingEachWrite(write -> {
            for (IpAddress address : write.after().ingress()) {
                if (!write.before().ingress().contains(address)
                        && write.after().sharingKey().isEmpty()) {
                    assertThat(cluster.services())
                            .filteredOn(service -> service.ingress().contains(address))
                            .containsExactly(write.after());
                }
            }
        });
        play(history, cluster);
        assertSharedOnlyByAgreement(cluster.services());
    }

    @Property(tries = 2000)
    void planningOnlyWhatChangedEqualsPlanningEverything(@ForAll("anyHistories") List<Step> history) {
        var keyed = newCluster();
        var exhaustive = newCluster().planningEverythingInEachPass();
        for (Step step : history) {
            step.action.accept(keyed);
            step.action.accept(exhaustive);
            assertThat(keyed.inFlight())
                    .map(RandomHistoryTest::content)
                    .isEqualTo(exhaustive.inFlight().stream()
                            .map(RandomHistoryTest::content)
                            .toList());
        }
        assertThat(keyed.settle().services()).isEqualTo(exhaustive.settle().services());
    }

    @Property(tries = 2000)
    void atRestAFreshControllerFindsNothingToWrite(@ForAll("anyHistories") List<Step> history) {
        var cluster = newCluster();
        play(history, cluster);
        assertThat(cluster.restartController().plan().inFlight()).isEmpty();
    }

    @Property(tries = 500)
    void theCountersEqualWhatTheStatusesShow(@ForAll("harmlessHistories") List<Step> history) {
        var cluster = newCluster();
        play(history, cluster);
        cluster.apply(mainPool()).settle();
        long inUse = cluster.services().stream()
                .flatMap(service -> service.ingress().stream())
                .filter(AddressRange.block(IpAddress.of("192.0.2.0"), 24)::contains)
                .distinct()
                .count();
        assertThat(cluster.usage("main", Family.IPV4)).isEqualTo(new PoolUsage(inUse, 2 - inUse));
    }

    /** Services come, go and are relabelled; pools suffer typos and overlaps; and the machinery misbehaves. */
    @Provide
    Arbitrary<List<Step>> harmlessHistories() {
        return histories(Arbitraries.of(
                new Step("typo in main", cluster -> cluster.apply(pool("main", "192.0.2.1-192.0.2.x"))),
                new Step("mend main", cluster -> cluster.apply(mainPool()))));
    }

    @Provide
    Arbitrary<List<Step>> anyHistories() {
        Arbitrary<Step> edits = Combinators.combine(Arbitraries.of(NAMES), Arbitraries.of(TRAITS))
                .as((name, trait) -> ifPresent(name, "becomes " + trait, cluster -> cluster.edit(name, trait.value)));
        Arbitrary<Step> configuration = Arbitraries.of(
                new Step("restore main", cluster -> cluster.apply(mainPool())),
                new Step("shrink main", cluster -> cluster.apply(pool("main", "192.0.2.2"))),
                new Step("typo in main", cluster -> cluster.apply(pool("main", "192.0.2.1-"))),
                new Step("delete main", cluster -> cluster.deletePool("main")),
                new Step("add a rival to main", cluster -> cluster.apply(pool("rival", "192.0.2.2-192.0.2.3"))),
                new Step("pin extra", cluster -> cluster.apply(extraPool().forNamespacesLabelled("tier", "gold"))),
                new Step("label team", cluster -> cluster.namespace("team", Map.of("tier", "gold"))),
                new Step("unlabel team", cluster -> cluster.namespace("team", Map.of())));
        return histories(Arbitraries.oneOf(edits, edits, configuration));
    }

    private static Arbitrary<List<Step>> histories(Arbitrary<Step> upheavals) {
        Arbitrary<String> names = Arbitraries.of(NAMES);
        Arbitrary<Step> create = Combinators.combine(
                        names, Arbitraries.of(TRAITS).list().ofMaxSize(2))
                .as((name, traits) -> new Step("create " + name + traits, cluster -> {
                    ServiceManifest manifest = service(name);
                    traits.forEach(trait -> trait.value.accept(manifest));
                    (cluster.has(name) ? cluster.delete(name) : cluster).create(manifest);
                }));
        Arbitrary<Step> delete = names.map(name -> ifPresent(name, "is deleted", cluster -> cluster.delete(name)));
        Arbitrary<Step> relabel = names.map(name -> ifPresent(
                name, "is relabelled", cluster -> cluster.edit(name, service -> service.label("seen", "yes"))));
        Arbitrary<Step> deliver = Arbitraries.integers()
                .between(0, 6)
                .map(count -> new Step(
                        "plan after " + count + " events",
                        cluster -> cluster.deliver(count).plan()));
        Arbitrary<Step> send = Combinators.combine(Arbitraries.integers().between(0, 5), Arbitraries.of(false, true))
                .as((which, lost) -> new Step(
                        "send write " + which + (lost ? ", reply lost" : ""), cluster -> cluster.send(which, lost)));
        Arbitrary<Step> late = Arbitraries.integers()
                .between(0, 5)
                .map(which -> new Step(
                        "a dead controller's write " + which + " lands", cluster -> cluster.sendOrphan(which)));
        Arbitrary<Step> machinery = Arbitraries.of(
                new Step("settle", SimulatedCluster::settle),
                new Step("relist", SimulatedCluster::relist),
                new Step("restart", SimulatedCluster::restartController),
                new Step(
                        "restart and plan",
                        cluster -> cluster.restartController().plan()));
        return Arbitraries.frequencyOf(
                        Tuple.of(4, create),
                        Tuple.of(1, delete),
                        Tuple.of(1, relabel),
                        Tuple.of(4, upheavals),
                        Tuple.of(5, deliver),
                        Tuple.of(5, send),
                        Tuple.of(2, late),
                        Tuple.of(3, machinery))
                .list()
                .ofMaxSize(80)
                .withSizeDistribution(RandomDistribution.uniform());
    }

    private static Step ifPresent(String name, String text, Consumer<SimulatedCluster> action) {
        return new Step(name + " " + text, cluster -> {
            if (cluster.has(name)) {
                action.accept(cluster);
            }
        });
    }

    private static void play(List<Step> history, SimulatedCluster cluster) {
        history.forEach(step -> step.action.accept(cluster));
        cluster.settle().sendOrphan(0).settle();
    }

    /** Spelt out from the Services' own fields, so that a mistake in {@link Terms} cannot hide here too. */
    private static void assertSharedOnlyByAgreement(List<Service> services) {
        for (Service one : services) {
            for (Service other : services) {
                if (!one.equals(other) && !Collections.disjoint(one.ingress(), other.ingress())) {
                    assertThat(one.sharingKey())
                            .as("%s shares with %s", one.key(), other.key())
                            .isPresent()
                            .isEqualTo(other.sharingKey());
                    assertThat(one.spec().ports())
                            .doesNotContainAnyElementsOf(other.spec().ports());
                    assertThat(one.spec().trafficPolicy())
                            .isEqualTo(other.spec().trafficPolicy());
                }
            }
        }
    }

    private static List<Object> content(SimulatedCluster.Sent write) {
        return List.of(
                write.service(), write.decision().map(decision -> List.of(decision.addresses(), decision.pool())));
    }

    private static SimulatedCluster newCluster() {
        return SimulatedCluster.with(mainPool(), extraPool()).namespace("team", Map.of());
    }

    private static PoolManifest mainPool() {
        return pool("main", "192.0.2.1-192.0.2.2", "2001:db8::1");
    }

    private static PoolManifest extraPool() {
        return pool("extra", "198.51.100.1");
    }
}
