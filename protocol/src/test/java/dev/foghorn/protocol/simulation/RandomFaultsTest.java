package dev.foghorn.protocol.simulation;

import static dev.foghorn.protocol.time.Nanos.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random histories of faults. {@code -Dsimulation.runs=5000} makes a long run; {@code -Dsimulation.seed=N} replays one. */
class RandomFaultsTest {
    private static final Long SEED = Long.getLong("simulation.seed");
    private static final long RUNS = Long.getLong("simulation.runs", 100);
    private static final String NEEDLESS = "needless move";

    private enum Faults {
        IN_TURN,
        OVERLAPPING
    }

    @Test
    void withOneFaultAtATimeEveryCheckHolds() {
        assertThat(failures(seeds(), Faults.IN_TURN, Bug.NONE)).isEmpty();
    }

    /** Several faults at once can leave two nodes with equally good stories, and then the older holder may win again. */
    @Test
    void withOverlappingFaultsEverythingConvergesAndNeedlessMovesAreRare() {
        List<String> failures = failures(seeds(), Faults.OVERLAPPING, Bug.NONE).toList();

        System.out.printf(
                "%d of %d histories with overlapping faults had a needless move%n", failures.size(), seeds().count());
        assertThat(failures)
                .allMatch(failure -> failure.contains(NEEDLESS))
                .hasSizeLessThanOrEqualTo((int) seeds().count() / 50);
    }

    @ParameterizedTest
    @CsvSource({
        "PLAN_IS_NEVER_UPDATED, one holder",
        "PROBES_NEED_THE_PROCESS, " + NEEDLESS,
        "STATUSES_ARE_NEVER_DELETED, true statuses"
    })
    void eachCheckCatchesAPlantedBug(Bug bug, String check) {
        assertThat(failures(LongStream.range(0, 50), Faults.IN_TURN, bug).anyMatch(failure -> failure.contains(check)))
                .isTrue();
    }

    @Test
    void aSeedReplaysExactly() {
        Simulation first = world(7);
        Simulation again = world(7);
        play(first, Faults.OVERLAPPING);
        play(again, Faults.OVERLAPPING);
        assertThat(again.trace).hasSizeGreaterThan(20).isEqualTo(first.trace);
        assertThat(again.packets).isEqualTo(first.packets);
    }

    private static LongStream seeds() {
        return SEED != null ? LongStream.of(SEED) : LongStream.range(0, RUNS);
    }

    private static Stream<String> failures(LongStream seeds, Faults faults, Bug bug) {
        return seeds.mapToObj(seed -> failure(seed, faults, bug)).flatMap(Optional::stream);
    }

    private static Optional<String> failure(long seed, Faults faults, Bug bug) {
        Simulation world = world(seed);
        world.bug = bug;
        try {
            play(world, faults);
            return Optional.empty();
        } catch (AssertionError | RuntimeException failure) {
            return Optional.of("-Dsimulation.seed=%d: %s%n"
                    .formatted(seed, failure.toString().replaceAll("\\s+", " ")));
        } finally {
            world.trace.stream().filter(_ -> SEED != null && bug == Bug.NONE).forEach(System.out::println);
        }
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

    private static void play(Simulation world, Faults faults) {
        for (int i = 0; i < 2; i++) {
            world.expose(Family.IPV4);
            world.expose(Family.IPV6);
            world.expose(Family.IPV4, Family.IPV6);
        }
        var referee = new Referee(world.boot());
        referee.watchForNeedlessMoves();
        var chaos = new Chaos(world, referee);
        switch (faults) {
            case IN_TURN -> IntStream.range(0, 10).forEach(_ -> chaos.strikeOnce());
            case OVERLAPPING -> chaos.run(seconds(40));
        }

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
        assertThat(referee.needlessMoves).as(NEEDLESS).isEmpty();
    }
}
