package dev.foghorn.protocol.simulation;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static dev.foghorn.protocol.time.Nanos.toMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeClusterTest extends OneAddress {
    @ParameterizedTest
    @ValueSource(ints = {3, 50, 500})
    void trafficPerNodeStaysLevelAndFailoverFast(int nodes) {
        var cluster = new Simulation(1, nodes);
        cluster.tracing = false;
        cluster.api.hasSpeakerCrd = false;
        boot(cluster);
        long before = world.run(seconds(2)).packets;

        long perNodePerSecond = (world.run(seconds(10)).packets - before) / nodes / 10;
        long failover = timeToMove(first::powerOff);

        System.out.printf(
                "%d nodes: each sends %d packets a second; failover takes %d ms%n",
                nodes, perNodePerSecond, toMillis(failover));
        assertThat(perNodePerSecond).isLessThan(350);
        assertThat(failover).isLessThan(millis(100));
        assertThat(world.run(seconds(1)).answers(address)).containsExactly(second);
    }

    @Test
    void thousandsOfAddressesMoveTogetherDespiteLoss() {
        world = new Simulation(1, 3);
        world.tracing = false;
        List<IpAddress> all =
                IntStream.range(0, 3000).mapToObj(_ -> world.expose(IPV4, IPV6)).toList();
        world.boot().lan.loss = 0.05;
        Host victim = world.hosts.getFirst();

        victim.powerOff();
        world.run(millis(200));

        assertThat(all)
                .allSatisfy(each -> assertThat(world.answers(each)).hasSize(1).doesNotContain(victim));
        new Referee(world.run(seconds(6))).assertClientsFollow();
    }

    @Test
    void aJournalThatStartsOverLosesNoClaim() {
        boot(new Simulation(1, 3));
        world.tracing = false;
        for (int round = 0; round < 12; round++) {
            List<String> before = List.copyOf(world.api.services.objects.keySet());
            IntStream.range(0, 1300).forEach(_ -> world.expose(IPV4, IPV6));
            world.run(seconds(1));
            List.copyOf(world.api.services.objects.keySet()).stream()
                    .filter(name -> !before.contains(name))
                    .forEach(world.api.services::remove);
            assertStaysFor(seconds(1));
        }

        assertThat(timeToMove(first::powerOff)).isLessThan(millis(100));
    }
}
