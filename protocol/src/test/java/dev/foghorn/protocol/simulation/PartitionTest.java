package dev.foghorn.protocol.simulation;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.protocol.liveness.PeerNews;
import dev.foghorn.protocol.simulation.Lan.Traffic;
import dev.foghorn.protocol.simulation.Simulation.Heard;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Speakers that cannot hear each other. */
class PartitionTest extends OneAddress {
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 6})
    void afterACutOfAnyLengthThereIsOneHolderAndBystandersNeverNotice(int nodes) {
        for (long cut : List.of(40L, 60L, 80L, 100L, 130L, 200L, 500L, 1020L, 3000L, 180_000L)) {
            var cluster = new Simulation(cut, nodes);
            List<IpAddress> all =
                    IntStream.range(0, 12).mapToObj(_ -> cluster.expose(IPV4)).toList();
            follow(cluster.boot(), all.getFirst());
            var bystanders = new HashMap<IpAddress, Host>();
            all.stream()
                    .filter(each -> world.clientsUse(each) != first)
                    .forEach(each -> bystanders.put(each, world.clientsUse(each)));
            world.announcements.clear();

            world.time.after(millis(cut), first.cut());
            world.run(millis(cut + 1500));

            var referee = new Referee(world);
            referee.assertOneHolderEach();
            referee.assertClientsFollow();
            assertThat(world.run(seconds(10)).announcements)
                    .as("after %d ms", cut)
                    .filteredOn(heard -> bystanders.containsKey(heard.address()))
                    .allMatch(heard -> heard.host() == bystanders.get(heard.address()));
            referee.assertStatusesTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"4, false, true", "4, true, false", "5, false, false"})
    void aRackThatWasCutOffWholeBringsNothingBackWithIt(int nodes, boolean gateway, boolean apiServer) {
        var cluster = new Simulation(1, nodes);
        cluster.hasGateway = gateway;
        boot(cluster);
        world.api.up = apiServer;
        List<String> rack = List.of(second.name, third.name);
        Runnable heal = world.lan.block((from, to, _) -> rack.contains(from) != rack.contains(to));
        world.run(seconds(30));

        heal.run();

        assertStaysFor(seconds(10));
        assertThat(world.answers(address)).containsExactly(first);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void anApiServerOnTheCutOffNodeIsNoWitness(int nodes) {
        boot(new Simulation(1, nodes));
        world.api.host = second.name;
        second.label("node-role.kubernetes.io/control-plane", "");
        Runnable heal = world.run(seconds(1)).host(second.name).cut();
        world.run(seconds(30));

        heal.run();

        assertStaysFor(seconds(10));
        new Referee(world).assertStatusesTrue();
    }

    @Test
    void theSideThatKeptAWitnessKeepsTheAddress() {
        boot(new Simulation(1, 2));
        Runnable heal = first.cut();
        world.run(seconds(60));

        heal.run();

        assertStaysFor(seconds(10));
        assertThat(world.answers(address)).containsExactly(second);
    }

    @Test
    void theSurvivorOfTwoWithNoWitnessServesButWritesNoStatusAndKeepsTheAddressAfterwards() {
        boot(new Simulation(1, 2));
        world.api.up = false;
        world.announcements.clear();
        first.powerOff();

        assertThat(world.run(seconds(30)).answers(address)).containsExactly(second);
        assertThat(world.announcements).as("one announcement, in its two forms").hasSize(2);

        world.api.up = true;
        first.powerOn();
        assertStaysFor(seconds(10));
        new Referee(world).assertStatusesTrue();
    }

    @ParameterizedTest
    @CsvSource({"BEAT", "BEAT PROBE", "BEAT PROBE TCP"})
    void aFirewallBetweenTheNodesMovesNothingAndIsNamed(String dropped) {
        boot(new Simulation(1, 3));

        wallOff(world, dropped);

        assertStaysFor(seconds(200));
        assertThat(world.news).contains(new PeerNews.PortBlocked(first.name));
    }

    @ParameterizedTest
    @CsvSource({"BEAT, true", "BEAT, false", "BEAT PROBE TCP, true", "BEAT PROBE TCP, false"})
    void speakersThatHaveNeverHeardEachOtherSettleOnOneHolder(String dropped, boolean hasSpeakerCrd) {
        world = new Simulation(1, 3);
        world.api.hasSpeakerCrd = hasSpeakerCrd;
        wallOff(world, dropped);
        IpAddress early = world.expose(IPV4);
        IpAddress late = world.boot().expose(IPV4);
        world.run(seconds(10));

        for (IpAddress each : List.of(early, late)) {
            address = each;
            assertStaysFor(seconds(60));
        }
        long writes = world.api.writes;
        new Referee(world.run(seconds(60))).assertStatusesTrue();
        assertThat(world.api.writes).isEqualTo(writes);

        assertThat(timeToMove(world.clientsUse(address)::powerOff)).isLessThan(seconds(4));
        assertThat(world.run(seconds(2)).answers(address)).hasSize(1);
    }

    @Test
    void aHolderThatComesBackBehindAFirewallIsFoundOut() {
        boot(new Simulation(1, 3));
        Runnable heal = first.cut();
        world.run(seconds(30));

        wallOff(world, "BEAT");
        heal.run();

        assertThat(world.run(seconds(7)).answers(address)).hasSize(1);
        assertStaysFor(seconds(60));
    }

    @Test
    void aNodeThatCannotReceiveLosesItsAddressAndTakesNobodyElses() {
        boot(new Simulation(1, 3));

        assertThat(timeToMove(() -> world.lan.block((_, to, _) -> to.equals(first.name))))
                .isLessThan(millis(250));
        world.run(seconds(5)).announcements.clear();
        assertThat(world.run(seconds(60)).announcements).map(Heard::host).doesNotContain(first);
    }

    private static void wallOff(Simulation cluster, String dropped) {
        cluster.lan.block((from, to, traffic) -> traffic != Traffic.FRAME
                && dropped.contains(traffic.name())
                && !from.equals(Lan.OUTSIDE)
                && !to.equals(Lan.OUTSIDE));
    }
}
