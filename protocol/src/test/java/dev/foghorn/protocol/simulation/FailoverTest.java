package dev.foghorn.protocol.simulation;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.protocol.liveness.Pace;
import dev.foghorn.protocol.liveness.PeerNews;
import dev.foghorn.protocol.simulation.Lan.Traffic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When an address must move, and how soon by the simulated clock. */
class FailoverTest extends OneAddress {
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 5, 7, 12})
    void aPowerCutMovesTheAddressToTheNextInRankWithNoApiServer(int nodes) {
        for (int seed = 0; seed < 10; seed++) {
            boot(new Simulation(seed, nodes));
            world.run(millis(seed * 3L)).api.up = false;

            assertThat(timeToMove(first::powerOff)).isLessThan(millis(100));
            assertThat(world.run(seconds(1)).answers(address)).containsExactly(second);
        }
    }

    @Test
    void theFastestSettingTakesItsTwelveMilliseconds() {
        var fast = new Simulation(1, 3);
        fast.hosts.forEach(host -> host.pace = Pace.FASTEST);
        boot(fast);

        assertThat(timeToMove(first::powerOff)).isBetween(millis(7), millis(13));
    }

    @Test
    void nobodyAnswersForAHostThatIsMissingItsProbes() {
        boot(new Simulation(1, 3));
        prefer(first);
        // Its penalty opens a gap between losing its speaker and losing its host.
        pauseWholeHost(millis(400));
        world.run(seconds(10));

        first.powerOff();

        assertThat(world.run(millis(300)).answers(address)).isEmpty();
        assertThat(world.run(seconds(1)).answers(address)).containsExactly(second);
    }

    @Test
    void aHostThatDiesWhileItsSpeakerIsAwayIsFailedOverJustAsFast() {
        boot(new Simulation(1, 8));
        first.stop();
        world.run(seconds(20));

        assertThat(timeToMove(first::powerOff)).isLessThan(millis(100));
    }

    @Test
    void allOfAHoldersWatchersMayDieWithIt() {
        boot(new Simulation(1, 9));
        Host survivor = world.ranking(address).getLast();
        world.hasGateway = false;

        long took = timeToMove(
                () -> world.hosts.stream().filter(host -> host != survivor).forEach(Host::powerOff));

        assertThat(took).isLessThan(seconds(4));
        assertThat(world.answers(address)).containsExactly(survivor);
    }

    @Test
    void aHostThatAnswersButNoLongerForwardsLosesItsAddress() {
        boot(new Simulation(1, 3));

        assertThat(timeToMove(() -> {
                    first.crash();
                    first.proxyRuns = false;
                }))
                .isBetween(seconds(5), seconds(6));
    }

    @Test
    void aGoodbyeDoesNotCoverForAProxyThatHasDiedToo() {
        boot(new Simulation(1, 3));
        world.networkAnswersForTheDead = false;

        assertThat(timeToMove(() -> {
                    first.stop();
                    first.proxyRuns = false;
                }))
                .isBetween(seconds(5), seconds(6));
    }

    @Test
    void aGoodbyeLastsTwoMinutesWhereThereIsNoProxyToAsk() {
        var proxyless = new Simulation(1, 3);
        proxyless.hosts.forEach(host -> host.proxyRuns = false);
        boot(proxyless);

        assertThat(timeToMove(first::stop)).isBetween(seconds(120), seconds(121));
    }

    @Test
    void standingInEndsWhenTheNodeTurnsNotReady() {
        boot(new Simulation(1, 3));
        first.stop();
        world.run(seconds(10));

        assertThat(timeToMove(() -> first.setReady(false))).isLessThan(millis(500));
    }

    @Test
    void aProxyThatFailsForLongDisplacesItsHolder() {
        boot(new Simulation(1, 3));

        assertThat(timeToMove(() -> first.proxyRuns = false)).isBetween(seconds(15), seconds(19));
    }

    @Test
    void hostsThatDropIcmpAreFailedOverInThreeSecondsEvenIfTheNetworkAnswersForTheDead() {
        var walled = new Simulation(1, 3);
        walled.lan.block((_, _, traffic) -> traffic == Traffic.PROBE);
        walled.networkAnswersForTheDead = true;
        boot(walled);
        assertThat(world.news).contains(new PeerNews.IgnoresProbes(first.name));
        first.speaker.pause(seconds(2));
        assertStaysFor(seconds(5));

        assertThat(timeToMove(first::powerOff)).isBetween(millis(2900), millis(3500));
    }

    @Test
    void aNodeThatWasWronglyTakenForDeadGetsMoreTimeWhichDecays() {
        boot(new Simulation(1, 3));
        prefer(first);
        pauseWholeHost(millis(400));
        assertThat(world.run(millis(300)).clientsUse(address)).isEqualTo(second);
        assertThat(world.run(seconds(10)).clientsUse(address)).isEqualTo(first);

        pauseWholeHost(millis(400));
        assertStaysFor(seconds(10));

        world.run(seconds(600));
        assertThat(timeToMove(first::powerOff)).isLessThan(millis(100));
    }

    @Test
    void oneNodeCanBeGivenALongerDetectionTimeAlone() {
        var mixed = new Simulation(1, 3);
        IpAddress next = mixed.expose(IPV4);
        mixed.ranking(next).getFirst().pace = Pace.RELAXED;
        follow(mixed.boot(), next);

        pauseWholeHost(millis(1500));
        assertStaysFor(seconds(10));
        assertThat(timeToMove(first::powerOff)).isBetween(seconds(2), millis(3100));
    }

    @Test
    void onASlowPathTheLastProbeGetsTimeToReturn() {
        var far = new Simulation(1, 3);
        far.lan.delay = millis(40);
        boot(far);

        first.speaker.pause(seconds(1));
        assertStaysFor(seconds(5));
        assertThat(timeToMove(first::powerOff)).isLessThan(seconds(1));
    }

    @Test
    void aStandInJoinsTheSolicitedNodeGroupAndLeavesItAgain() {
        var dual = new Simulation(1, 3);
        IpAddress v6 = dual.expose(IPV6);
        follow(dual.boot(), v6);

        first.stop();
        assertThat(world.run(millis(100)).answers(v6)).containsExactly(first);
        assertThat(second.speaker.listensFor).containsExactly(v6);

        first.start();
        assertThat(world.run(seconds(2)).answers(v6)).containsExactly(first);
        assertThat(second.speaker.listensFor).isEmpty();
    }

    @Test
    void withLivenessOffTheReadyConditionDecides() {
        var mute = new Simulation(1, 3);
        mute.livenessOn = false;
        boot(mute);
        first.powerOff();
        assertThat(world.run(seconds(30)).answers(address)).isEmpty();

        assertThat(timeToMove(() -> first.setReady(false)))
                .as("after asking on the LAN")
                .isLessThan(millis(500));
        first.powerOn();
        first.setReady(true);
        assertThat(world.run(seconds(10)).answers(address)).containsExactly(second);

        prefer(third);
        assertThat(world.answers(address)).containsExactly(third);
        new Referee(world).assertStatusesTrue();
        assertThat(world.packets).isZero();
    }

    private void pauseWholeHost(long duration) {
        first.speaker.pause(duration);
        world.time.after(duration, first.cut());
    }
}
