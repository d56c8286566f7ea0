package dev.foghorn.protocol.simulation;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.election.Roster;
import dev.foghorn.protocol.liveness.Rejection;
import dev.foghorn.protocol.simulation.Simulation.Heard;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When an address must stay where it is, and how it moves when it is asked to. */
class SteadinessTest extends OneAddress {
    @BeforeEach
    void threeNodes() {
        boot(new Simulation(1, 3));
    }

    @Test
    void tenMinutesOfLossAndFreezesMoveNothing() {
        world.lan.loss = 0.05;
        world.announcements.clear();
        for (int round = 0; round < 600; round++) {
            world.hosts.get(world.random.nextInt(3)).speaker.pause(millis(400));
            world.run(world.random.nextLong(seconds(2)));
        }

        assertThat(world.announcements).map(Heard::host).allMatch(first::equals);
    }

    @Test
    void aNodeThatReturnsOrJoinsTakesNothing() {
        first.powerOff();
        world.run(seconds(1));

        first.powerOn();
        IntStream.range(0, 5).forEach(_ -> world.addHost().start());

        assertStaysFor(seconds(30));
        assertThat(world.answers(address)).containsExactly(second);
    }

    @Test
    void aPreferenceMovesTheAddressWithNoMomentUnanswered() {
        second.speaker.watches.stall(world.api.nodes, seconds(3));
        second.label(FakeApi.PREFERRED, "yes");

        assertAlwaysAnswered(seconds(5));
        assertThat(world.answers(address)).containsExactly(second);
    }

    @Test
    void aRolloutIsAlwaysAnsweredWithTheHoldersMac() {
        for (Host host : world.hosts) {
            host.stop();
            world.run(millis(1));
            world.time.after(seconds(20), host::start);
            for (int look = 0; look < 2500; look++) {
                assertThat(world.run(millis(10)).answers(address)).containsOnly(first);
            }
        }
    }

    @Test // Its routes stay through a graceful restart, and so must its ServiceBGPStatuses.
    void nobodySweepsUpAfterASpeakerThatIsOnlyRestarting() {
        first.stop();
        assertThat(world.run(seconds(10))
                        .host(second.name)
                        .speaker
                        .layer2
                        .attendance()
                        .isRunning(first.name))
                .isTrue();

        first.powerOff();
        assertThat(world.run(seconds(1))
                        .host(second.name)
                        .speaker
                        .layer2
                        .attendance()
                        .isRunning(first.name))
                .isFalse();
    }

    @Test
    void theOnlyCandidateHasAStandInToo() {
        world.api.expose("s1", TrafficPolicy.LOCAL, List.of(address));
        world.api.runPods("s1", List.of(first.name));
        world.run(seconds(1));

        first.stop();

        assertThat(world.run(seconds(10)).answers(address)).containsExactly(first);
    }

    @Test
    void whenEverySpeakerRestartsAtOnceTheStatusesSayWhoHeldWhat() {
        first.powerOff();
        world.run(seconds(1));
        first.powerOn();
        world.run(seconds(5));

        world.hosts.forEach(Host::stop);
        first.start();
        world.time.after(seconds(8), () -> world.hosts.forEach(Host::start));

        assertStaysFor(seconds(15));
        assertThat(world.answers(address)).containsExactly(second);
    }

    @Test
    void theFirstSpeakerUpDoesNotTakeEverything() {
        var cold = new Simulation(1, 3);
        List<IpAddress> addresses =
                IntStream.range(0, 30).mapToObj(_ -> cold.expose(IPV4)).toList();
        cold.hosts.getFirst().start();

        cold.run(seconds(2)).boot();

        assertThat(addresses)
                .allSatisfy(each -> assertThat(cold.answers(each))
                        .containsExactly(cold.ranking(each).getFirst()));
    }

    @Test
    void aNewAddressWaitsForItsNodeToComeOutOfABriefStall() {
        world.hosts.forEach(host -> host.speaker.watches.stall(world.api.services, millis(200)));
        IpAddress next = world.expose(IPV4);
        Host chosen = world.ranking(next).getFirst();
        chosen.speaker.pause(seconds(1) - millis(100));

        assertThat(world.run(seconds(5)).announcements)
                .filteredOn(heard -> heard.address().equals(next))
                .map(Heard::host)
                .containsOnly(chosen);
    }

    @Test
    void drainingMovesAddressesButNeverFromTheLastNode() {
        first.annotate(Roster.DRAIN_ANNOTATION, "true");
        assertAlwaysAnswered(seconds(1));
        assertThat(world.answers(address)).containsExactly(second);

        first.annotate(Roster.DRAIN_ANNOTATION, "");
        third.annotate(Roster.DRAIN_ANNOTATION, "yes");
        second.annotate(Roster.DRAIN_ANNOTATION, "true");
        assertStaysFor(seconds(10));
    }

    @Test
    void aFlappingLinkIsNotGivenTheAddressBackEvenIfPreferred() {
        prefer(first);
        int moves = 0;
        for (int flap = 0; flap < 20; flap++) {
            Host before = world.clientsUse(address);
            first.setCarrier(false);
            world.run(millis(500));
            first.setCarrier(true);
            moves += world.clientsUse(address) == before ? 0 : 1;
            world.run(seconds(5));
        }
        assertThat(moves).isBetween(1, 3);

        assertThat(world.run(seconds(70)).answers(address)).containsExactly(first);
    }

    @Test
    void aProxyRestartMovesNothing() {
        first.proxyRuns = false;
        world.time.after(seconds(10), () -> first.proxyRuns = true);

        assertStaysFor(seconds(30));
    }

    @Test
    void theKeyIsRotatedWithKubeletsMinutesApart() {
        world.news.clear();
        for (Host host : world.hosts) {
            host.speaker.tell((speaker, now) -> speaker.membership().rotateKey("the next key".getBytes(UTF_8), now));
            world.run(seconds(90));
        }
        assertStaysFor(seconds(700));
        assertThat(world.news).isEmpty();

        third.crash();
        third.start();
        world.run(seconds(5));
        assertThat(first.speaker.rejections).as("the old key has been retired").containsKey(Rejection.FORGED);
    }

    @Test
    void recordedForgedAndMangledPacketsChangeNothing() {
        var recorded = new ArrayList<byte[]>();
        world.wiretap = (to, beat) -> {
            if (to == second) {
                recorded.add(beat);
            }
        };
        for (int run = 0; run < 3; run++) {
            first.stop();
            first.start();
            world.run(seconds(2));
        }
        world.wiretap = (_, _) -> {};
        world.news.clear();
        second.speaker.rejections.clear();

        for (byte[] beat : recorded) {
            byte[] forged = beat.clone();
            forged[world.random.nextInt(beat.length - 1)] ^= 1;
            second.speaker.receiveBeat(first.address, beat);
            second.speaker.receiveBeat(first.address, forged);
            second.speaker.receiveBeat(first.address, new byte[world.random.nextInt(40)]);
            third.speaker.receiveBeat(first.address, beat);
            world.run(millis(1));
        }

        assertStaysFor(seconds(5));
        assertThat(world.news).isEmpty();
        var counts = second.speaker.rejections;
        assertThat(counts.get(Rejection.REPLAYED) + counts.get(Rejection.UNPROVEN))
                .isEqualTo(recorded.size());
        assertThat(counts)
                .containsEntry(Rejection.FORGED, recorded.size())
                .containsEntry(Rejection.MALFORMED, recorded.size());
        assertThat(third.speaker.rejections)
                .as("packets meant for another node")
                .containsEntry(Rejection.FORGED, recorded.size());
    }

    @Test
    void aRecordingCannotKeepADeadHostAlive() {
        var recorded = new ArrayList<byte[]>();
        world.wiretap = (to, beat) -> recorded.add(beat);
        world.run(seconds(1));
        world.wiretap = (_, _) -> {};
        for (int i = 0; i < recorded.size(); i++) {
            byte[] beat = recorded.get(i);
            world.time.after(
                    millis(i),
                    () -> List.of(second, third).forEach(host -> host.speaker.receiveBeat(first.address, beat)));
        }

        assertThat(timeToMove(first::powerOff)).isLessThan(millis(100));
    }

    @Test
    void atRestNothingIsSaidOnTheLanUnlessARefreshIsAskedFor() {
        long frames = world.frames;
        assertThat(world.run(seconds(60)).frames).isEqualTo(frames);

        var forgetful = new Simulation(1, 1);
        forgetful.hosts.getFirst().refreshInterval = seconds(10);
        IntStream.range(0, 20).forEach(_ -> forgetful.expose(IPV4));
        forgetful.boot().run(seconds(10)).announcements.clear();

        List<Heard> heard = forgetful.run(seconds(30)).announcements;
        assertThat(heard).as("two frames for each of 20 addresses, three times").hasSize(120);
        assertThat(heard.stream().map(each -> each.at() / millis(500)).distinct())
                .as("spread evenly")
                .hasSize(60);
    }

    private void assertAlwaysAnswered(long duration) {
        for (long end = world.time.now() + duration; world.time.now() < end; ) {
            assertThat(world.run(millis(1) / 20).answers(address)).isNotEmpty();
        }
    }
}
