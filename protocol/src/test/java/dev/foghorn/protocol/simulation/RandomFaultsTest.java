package dev.foghorn.protocol.simulation;

import static dev.foghorn.protocol.time.Nanos.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.foghorn.core.address.Family;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random histories of faults. {@code -Dsimulation.runs=10000} makes a long run; {@code -Dsimulation.seed=N} replays one. */
class RandomFaultsTest {
    private static final Long SEED = Long.getLong("simulation.seed");
    private static final long RUNS = Long.getLong("simulation.runs", 100);

    @Test
    void afterFaultsEachAddressHasOneHolderAndOneTrueStatusAndNoneMovedWithoutCause() {
        LongStream seeds = SEED != null ? LongStream.of(SEED) : LongStream.range(0, RUNS);
        List<String> failures = seeds.mapToObj(seed -> failure(seed, Bug.NONE))
                .filter(Objects::nonNull)
                .toList();
        assertThat(failures).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "PLAN_IS_NEVER_UPDATED, one holder",
        "PROBES_NEED_THE_PROCESS, needless move",
        "STATUSES_ARE_NEVER_DELETED, true statuses"
    })
    void eachCheckCatchesAPlantedBug(Bug bug, String check) {
        assertThat(LongStream.range(0, 50)
                        .mapToObj(seed -> failure(seed, bug))
                        .anyMatch(failure -> failure != null && failure.contains(check)))
                .isTrue();
    }

    @Test
    void aSeedReplaysExactly() {
        Simulation first = world(7);
        Simulation again = world(7);
        play(first);
        play(again);
        assertThat(again.trace).hasSizeGreaterThan(20).isEqualTo(first.trace);
        assertThat(again.packets).isEqualTo(first.packets);
    }

    private static String failure(long seed, Bug bug) {
        Simulation world = world(seed);
        world.bug = bug;
        Throwable thrown = catchThrowable(() -> play(world));
        if (SEED != null && bug == Bug.NONE) {
            world.trace.forEach(System.out::println);
        }
        if (thrown != null && !(thrown instanceof AssertionError)) {
            throw new AssertionError("-Dsimulation.seed=" + seed, thrown);
        }
        return thrown == null
                ? null
                : "-Dsimulation.seed=%d at %.1f s: %s%n"
                        .formatted(
                                seed,
                                world.time.now() / 1e9,
                                thrown.getMessage().replaceAll("\\s+", " "));
    }

    private static Simulation world(long seed) {
        var world = new Simulation(seed, 2 + (int) (seed % 6));
        world.hasGateway = world.random.nextBoolean();
        world.api.hasSpeakerCrd = world.random.nextBoolean();
        world.networkAnswersForTheDead = world.random.nextInt(4) == 0;
        world.note("%d nodes; gateway: %s; the network answers for the dead: %s"
                .formatted(world.hosts.size(), world.hasGateway, world.networkAnswersForTheDead));
        return world;
    }

    private static void play(Simulation world) {
        for (int i = 0; i < 2; i++) {
            world.expose(Family.IPV4);
            world.expose(Family.IPV6);
            world.expose(Family.IPV4, Family.IPV6);
        }
        var referee = new Referee(world.boot());
        referee.watchForNeedlessMoves();
        new Chaos(world, referee).run(seconds(40));

        world.run(Referee.ONE_HOLDER_WITHIN);
        referee.assertOneHolderEach();
        referee.assertClientsFollow();
        world.run(Referee.STATUSES_TRUE_WITHIN - Referee.ONE_HOLDER_WITHIN);
        referee.assertOneHolderEach();
        referee.assertStatusesTrue();

        long writes = world.api.writes;
        long frames = world.frames;
        world.run(seconds(10));
        assertThat(List.of(world.api.writes, world.frames))
                .as("at rest: the writes and frames so far")
                .containsExactly(writes, frames);
    }
}
