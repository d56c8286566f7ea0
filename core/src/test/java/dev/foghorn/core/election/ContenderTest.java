package dev.foghorn.core.election;

import static dev.foghorn.core.link.Link.State.IDLE;
import static dev.foghorn.core.link.Link.State.LOST;
import static dev.foghorn.core.link.Link.State.RECOVERING;
import static dev.foghorn.core.link.Link.State.UP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.link.Link;
import dev.foghorn.core.link.LinkAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContenderTest {
    private static final IpAddress ADDRESS = IpAddress.of("192.0.2.10");
    private static final SharingGroup GROUP = new SharingGroup(List.of(ADDRESS), "192.0.2.10", List.of(), Map.of());

    @ParameterizedTest
    @CsvSource({"192.0.2.10, node-c node-b node-a", "2001:db8::10, node-b node-a node-c"})
    void tiesFallAsTheyDoInMetalLb(String address, String order) {
        assertThat(Stream.of("node-a", "node-b", "node-c")
                        .sorted(Comparator.comparingLong(node -> ElectionHash.of(node, address))))
                .containsExactly(order.split(" ", -1));
    }

    @Test
    void fitnessComesBeforePreferenceBeforeHoldingBeforeTheHash() {
        List<Contender> bestFirst = List.of(
                contender("node-a", 0, 5, ProxyHealth.PASSING, false, false),
                contender("node-a", 0, 0, ProxyHealth.FAILING, false, true),
                contender("node-c", 0, 0, ProxyHealth.UNKNOWN, false, false),
                contender("node-b", 0, 0, ProxyHealth.PASSING, false, false),
                contender("node-c", 1, 9, ProxyHealth.PASSING, false, true),
                contender("node-c", 0, 9, ProxyHealth.PASSING, true, true),
                contender("node-c", 0, 9, ProxyHealth.FAILING, false, false),
                contender("node-c", 0, 9, ProxyHealth.FAILED, false, true));

        for (int i = 1; i < bestFirst.size(); i++) {
            assertThat(bestFirst.get(i - 1).ranksBefore(bestFirst.get(i), GROUP))
                    .as("%d before the next", i)
                    .isTrue();
            assertThat(bestFirst.get(i).ranksBefore(bestFirst.get(i - 1), GROUP))
                    .isFalse();
        }
    }

    @Test
    void aLinkInTheAddressesSubnetDecidesAlone() {
        Link cluster = link("eth0", UP, "10.0.0.1/24");

        assertThat(trouble(cluster, link("eth1", LOST, "192.0.2.1/24"))).isEqualTo(Trouble.BROKEN);
        assertThat(trouble(cluster, link("eth1", IDLE, "192.0.2.1/24"))).isEqualTo(Trouble.BROKEN);
        assertThat(trouble(cluster, link("eth1", RECOVERING, "192.0.2.1/24"))).isEqualTo(Trouble.UNSTEADY);
        assertThat(trouble(link("eth0", LOST, "10.0.0.1/24"), link("eth1", UP, "192.0.2.1/24")))
                .isEqualTo(Trouble.NONE);
    }

    @Test
    void otherwiseALostLinkCountsIfItIsNumberedOrNamed() {
        Link cluster = link("eth0", UP, "10.0.0.1/24");
        List<Link> withSpare = List.of(cluster, link("tap7", LOST));

        assertThat(trouble(cluster, link("eth1", LOST, "10.9.0.1/24"))).isEqualTo(Trouble.BROKEN);
        assertThat(trouble(cluster, link("br-1f", IDLE, "172.18.0.1/16"))).isEqualTo(Trouble.NONE);
        assertThat(Trouble.withLinks(List.of(ADDRESS), withSpare, Interfaces.ALL))
                .isEqualTo(Trouble.NONE);
        assertThat(Trouble.withLinks(List.of(ADDRESS), withSpare, new Interfaces(List.of("eth0", "tap7"))))
                .isEqualTo(Trouble.BROKEN);
        assertThat(Trouble.withLinks(List.of(ADDRESS), withSpare, new Interfaces(List.of("tap7"))))
                .isEqualTo(Trouble.NO_LINK);
    }

    @Test
    void aNodeWithoutIpv6IsALastResortForADualStackGroup() {
        List<Link> links = List.of(link("eth0", UP, "192.0.2.1/24"));
        IpAddress v6 = IpAddress.of("2001:db8::10");

        assertThat(Trouble.withLinks(List.of(ADDRESS, v6), links, Interfaces.ALL))
                .isEqualTo(Trouble.BROKEN);
        assertThat(Trouble.withLinks(List.of(v6), links, Interfaces.ALL)).isEqualTo(Trouble.NO_LINK);
    }

    private static Contender contender(
            String node, int shortfall, int score, ProxyHealth proxy, boolean draining, boolean holder) {
        return Contender.of(
                node,
                new Candidate(shortfall, score, Interfaces.ALL),
                GROUP,
                new Condition(List.of(link("eth0", UP)), proxy, draining),
                holder);
    }

    private static Trouble trouble(Link... links) {
        return Trouble.withLinks(List.of(ADDRESS), List.of(links), Interfaces.ALL);
    }

    private static Link link(String name, Link.State state, String... subnets) {
        return new Link(
                name,
                new Mac(1),
                state,
                Set.of(Family.IPV4),
                Stream.of(subnets).map(LinkAddress::of).toList());
    }
}
