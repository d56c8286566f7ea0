package dev.foghorn.core.allocate;

import static dev.foghorn.core.allocate.Manifests.key;
import static dev.foghorn.core.allocate.Manifests.pool;
import static dev.foghorn.core.allocate.Manifests.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.allocate.Reason.Clash;
import dev.foghorn.core.cluster.Service;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharingTest {
    private static final IpAddress DNS = IpAddress.of("192.168.8.53");

    private final SimulatedCluster cluster = SimulatedCluster.with(pool("dns", "192.168.8.53/32"));

    @Test
    void dnsSharesTcpAndUdpAndAMisspeltKeyIsToldWhoHoldsTheAddress() {
        cluster.apply(pool("dns", "192.168.8.53/32").onRequestOnly())
                .create(
                        service("dns-udp")
                                .annotation("metallb.universe.tf/allow-shared-ip", "true")
                                .loadBalancerIp("192.168.8.53")
                                .local("resolver")
                                .port("UDP", 53),
                        service("dns-tcp")
                                .sharing("true")
                                .requesting("192.168.8.53")
                                .local("resolver")
                                .port("TCP", 53),
                        service("dns-web")
                                .annotation("metallb.universe.tf/allow-shared", "true")
                                .loadBalancerIp("192.168.8.53"))
                .settle();

        assertThat(cluster.addressesOf("dns-udp"))
                .isEqualTo(cluster.addressesOf("dns-tcp"))
                .containsExactly("192.168.8.53");
        assertThat(cluster.usage("dns", Family.IPV4)).isEqualTo(new PoolUsage(1, 0));
        assertThat(cluster.eventsOn("dns-web")).singleElement().satisfies(event -> {
            assertThat(event.reason()).isEqualTo("AllocationFailed");
            assertThat(event.message())
                    .contains("held by Service default/dns-udp", "did you mean metallb.io/allow-shared-ip?");
        });
    }

    @Test
    void eachRefusalNamesItsRule() {
        cluster.create(
                        service("holder").sharing("secret"),
                        service("key").sharing("guess").port(81).requesting("192.168.8.53"),
                        service("port").sharing("secret").requesting("192.168.8.53"),
                        service("local").sharing("secret").port(81).local("web").requesting("192.168.8.53"))
                .settle();

        assertThat(Stream.of("key", "port", "local").map(cluster::whyPending))
                .containsExactly(
                        taken(new Clash.OtherKey()),
                        taken(new Clash.SamePort(new Service.Port("TCP", 80))),
                        taken(new Clash.OtherBackends()))
                .allSatisfy(reason -> assertThat(reason.message()).doesNotContain("secret"));
    }

    @Test
    void theServiceEditedIntoAConflictIsTheOneThatLeavesAndItReturnsWhenMended() {
        cluster.create(
                        service("older").sharing("k").port(80),
                        service("other/younger").sharing("k").port(81))
                .settle();

        cluster.edit("older", older -> older.port(81)).settle();
        assertThat(cluster.addressesOf("older")).isEmpty();
        assertThat(cluster.writesTo("other/younger")).hasSize(1);

        cluster.edit("other/younger", younger -> younger.port(82)).settle();
        assertThat(cluster.addressesOf("older")).containsExactly("192.168.8.53");
    }

    @Test
    void aSoleHolderChangesItsKeyInPlaceAndLetsAWaitingServiceIn() {
        cluster.create(
                        service("holder").sharing("a"),
                        service("waiting").sharing("b").port(81))
                .settle();

        cluster.edit("holder", holder -> holder.sharing("b")).settle();

        assertThat(cluster.writesTo("holder")).hasSize(1);
        assertThat(cluster.addressesOf("waiting")).containsExactly("192.168.8.53");
    }

    @Test
    void equalKeysPermitSharingButALowerFreeAddressWins() {
        cluster.apply(pool("dns", "192.168.8.52-192.168.8.54"));

        cluster.create(
                        service("high").sharing("k").requesting("192.168.8.53"),
                        service("low").sharing("k").port(81),
                        service("joins").sharing("k").port(81))
                .settle();

        assertThat(cluster.addressesOf("low")).containsExactly("192.168.8.52");
        assertThat(cluster.addressesOf("joins")).containsExactly("192.168.8.53");
    }

    @Test
    void aFreedAddressGoesToAllThatWaitAndCanShareIt() {
        cluster.create(
                        service("holder"),
                        service("tcp").sharing("k").port("TCP", 53),
                        service("udp").sharing("k").port("UDP", 53))
                .settle();

        cluster.delete("holder").settle();

        assertThat(cluster.addressesOf("tcp"))
                .isEqualTo(cluster.addressesOf("udp"))
                .containsExactly("192.168.8.53");
    }

    private static Reason taken(Clash clash) {
        return new Reason.AddressTaken(DNS, key("holder"), clash);
    }
}
