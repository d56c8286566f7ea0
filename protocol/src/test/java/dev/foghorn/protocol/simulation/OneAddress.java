package dev.foghorn.protocol.simulation;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.protocol.simulation.Simulation.Heard;
import java.util.List;

/** A story about one address, whose candidates are named in MetalLB's order. */
abstract class OneAddress {
    Simulation world;
    IpAddress address;
    Host first;
    Host second;
    Host third;

    void boot(Simulation cluster) {
        IpAddress exposed = cluster.expose(IPV4);
        follow(cluster.boot(), exposed);
    }

    void follow(Simulation cluster, IpAddress followed) {
        world = cluster;
        address = followed;
        List<Host> ranking = world.ranking(address);
        first = ranking.getFirst();
        second = ranking.get(1);
        third = ranking.get(Math.min(2, ranking.size() - 1));
        assertThat(world.answers(address)).containsExactly(first);
    }

    void prefer(Host host) {
        host.label(FakeApi.PREFERRED, "yes");
        world.run(seconds(2));
    }

    /** From the event until clients hear another node announce the address. */
    long timeToMove(Runnable event) {
        long start = world.time.now();
        Host before = world.clientsUse(address);
        event.run();
        while (world.clientsUse(address) == before && world.time.now() < start + seconds(200)) {
            world.run(millis(1) / 4);
        }
        return world.time.now() - start;
    }

    /** No other node announces the address, and at the end the holder alone answers. */
    void assertStaysFor(long duration) {
        Host holder = world.clientsUse(address);
        world.announcements.clear();
        world.run(duration);
        assertThat(world.announcements)
                .filteredOn(heard -> heard.address().equals(address))
                .map(Heard::host)
                .allMatch(holder::equals);
        assertThat(world.answers(address)).containsExactly(holder);
    }
}
