package dev.foghorn.core.allocate;

import static dev.foghorn.core.allocate.Manifests.pool;
import static dev.foghorn.core.allocate.Manifests.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.cluster.Service;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The time limit is many times what these take, and a small part of what a quadratic allocator would. */
@Timeout(30)
class CostTest {
    private static final int MANY = 50_000;

    @Test
    void aHugePoolFillsInOrder() {
        var cluster = SimulatedCluster.with(pool("huge", "2001:db8::/64"));
        IntStream.range(0, MANY)
                .forEach(
                        i -> cluster.create(service("s" + i).families(Service.FamilyPolicy.SINGLE_STACK, Family.IPV6)));

        assertThat(cluster.settle().addressesOf("s" + (MANY - 1))).containsExactly("2001:db8::c34f");
        assertThat(cluster.usage("huge", Family.IPV6)).isEqualTo(new PoolUsage(MANY, Long.MAX_VALUE - MANY));
    }

    @Test
    void servicesWithOneKeyAndOnePortDoNotEachTryEveryAddress() {
        var cluster = SimulatedCluster.with(pool("lan", "10.0.0.0/16"));
        IntStream.range(0, MANY).forEach(i -> cluster.create(service("s" + i).sharing("true")));

        assertThat(cluster.settle().usage("lan", Family.IPV4).assigned()).isEqualTo(MANY);
    }

    @Test
    void oneFreedAddressVisitsOneOfTheManyThatWait() {
        var cluster = SimulatedCluster.with(pool("small", "192.0.2.0/24"));
        IntStream.range(0, 10_000).forEach(i -> cluster.create(service("s" + i)));
        long before = cluster.settle().visits();

        cluster.delete("s7").settle();

        assertThat(cluster.addressesOf("s256")).containsExactly("192.0.2.7");
        assertThat(cluster.visits() - before)
                .as("once to give the address, once to see it written")
                .isEqualTo(2);
    }
}
