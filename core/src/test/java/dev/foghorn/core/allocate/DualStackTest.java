package dev.foghorn.core.allocate;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.core.allocate.Manifests.ips;
import static dev.foghorn.core.allocate.Manifests.pool;
import static dev.foghorn.core.allocate.Manifests.service;
import static dev.foghorn.core.cluster.Service.FamilyPolicy.PREFER_DUAL_STACK;
import static dev.foghorn.core.cluster.Service.FamilyPolicy.REQUIRE_DUAL_STACK;
import static dev.foghorn.core.cluster.Service.FamilyPolicy.SINGLE_STACK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.allocate.Manifests.ServiceManifest;
import dev.foghorn.core.cluster.Notice;
import java.util.List;
import org.junit.jupiter.api.Test;

class DualStackTest {
    private static final String FOUR = "192.0.2.1-192.0.2.9";
    private static final String SIX = "2001:db8::1-2001:db8::9";

    private final SimulatedCluster dual = SimulatedCluster.with(pool("lan", FOUR, SIX));

    @Test
    void aDualPoolBeatsSingleOnesAndIpv4IsWrittenFirst() {
        dual.apply(pool("a4", "198.51.100.0/24")).apply(pool("a6", "2001:db8:6::/64"));

        dual.create(service("web").families(PREFER_DUAL_STACK, IPV6, IPV4)).settle();

        assertThat(dual.addressesOf("web")).containsExactly("192.0.2.1", "2001:db8::1");
    }

    @Test
    void withNoDualPoolThePrimaryFamilyDecidesAndPoolsAreNotCombined() {
        var cluster = SimulatedCluster.with(pool("four", FOUR), pool("six", SIX));

        cluster.create(
                        service("4").preferDualStack(),
                        service("6").families(PREFER_DUAL_STACK, IPV6, IPV4),
                        service("both").requireDualStack())
                .settle();

        assertThat(cluster.addressesOf("4")).containsExactly("192.0.2.1");
        assertThat(cluster.addressesOf("6")).containsExactly("2001:db8::1");
        assertThat(cluster.whyPending("both"))
                .isEqualTo(new Reason.FamilyMissing(List.of("four", "six"), List.of(IPV4, IPV6)));
    }

    @Test
    void aPinnedSingleFamilyPoolBeatsAnUnpinnedDualOne() {
        dual.apply(pool("pinned", "2001:db8:6::1").priority(1))
                .create(service("web").preferDualStack())
                .settle();

        assertThat(dual.addressesOf("web")).containsExactly("2001:db8:6::1");
    }

    @Test // MetalLB #1339: PreferDualStack stayed pending on a pool of one family.
    void theSecondAddressIsAppendedWhenThePoolGrowsAndNotFromAnotherPool() {
        var cluster = SimulatedCluster.with(pool("lan", SIX))
                .create(service("web").preferDualStack(), service("strict").requireDualStack())
                .settle();
        assertThat(cluster.eventsOn("web"))
                .map(Notice::reason)
                .containsExactly("IPAllocated", "AdditionalAssignFailed");
        assertThat(cluster.whyPending("strict")).isInstanceOf(Reason.FamilyMissing.class);

        cluster.apply(pool("newer", "198.51.100.0/24", "2001:db8:6::/64")).settle();
        assertThat(cluster.addressesOf("web")).containsExactly("2001:db8::1");

        cluster.apply(pool("lan", FOUR, SIX)).settle();
        assertThat(cluster.addressesOf("web")).containsExactly("2001:db8::1", "192.0.2.1");
    }

    @Test
    void switchingBetweenPreferAndRequire() {
        var cluster = SimulatedCluster.with(pool("four", FOUR))
                .create(service("web").preferDualStack())
                .settle();

        assertThat(cluster.edit("web", ServiceManifest::requireDualStack)
                        .settle()
                        .addressesOf("web"))
                .isEmpty();
        assertThat(cluster.edit("web", ServiceManifest::preferDualStack)
                        .settle()
                        .addressesOf("web"))
                .containsExactly("192.0.2.1");
    }

    @Test
    void turningDualStackOnAndOffKeepsTheFirstAddress() {
        dual.create(service("gone"), service("web")).settle().delete("gone");

        assertThat(dual.edit("web", ServiceManifest::requireDualStack).settle().addressesOf("web"))
                .containsExactly("192.0.2.2", "2001:db8::1");
        assertThat(dual.edit("web", web -> web.families(SINGLE_STACK, IPV4))
                        .settle()
                        .addressesOf("web"))
                .containsExactly("192.0.2.2");
    }

    @Test
    void aServiceMovesWhenItsPoolLosesAFamily() {
        dual.create(service("web").preferDualStack()).settle();

        dual.apply(pool("other", "198.51.100.1", "2001:db8:6::1"))
                .apply(pool("lan", FOUR))
                .settle();

        assertThat(dual.addressesOf("web")).containsExactly("198.51.100.1", "2001:db8:6::1");
    }

    @Test
    void onASingleStackClusterPreferGetsOneAddressForGoodAndRequireNone() {
        dual.create(
                        service("prefer").families(PREFER_DUAL_STACK, IPV4),
                        service("require").families(REQUIRE_DUAL_STACK, IPV4))
                .settle();

        assertThat(dual.addressesOf("prefer")).containsExactly("192.0.2.1");
        assertThat(dual.writes()).hasSize(1);
        assertThat(dual.eventsOn("require")).map(Notice::reason).containsExactly("not enough clusterips");
    }

    @Test
    void aRequestMustNameBothFamiliesAndIsWrittenInTextOrder() {
        dual.create(
                        service("pair").requireDualStack().requesting("2001:0DB8::0005, 192.0.2.5"),
                        service("half").preferDualStack().requesting("192.0.2.6"))
                .settle();

        assertThat(dual.addressesOf("pair")).containsExactly("192.0.2.5", "2001:db8::5");
        assertThat(dual.whyPending("half")).isEqualTo(new Reason.WrongFamilies(ips("192.0.2.6"), List.of(IPV4, IPV6)));
    }

    @Test
    void aHolderOfOneRequestedAddressKeepsItWhenItComesToPreferTwo() {
        dual.create(service("web").requesting("192.0.2.5"))
                .settle()
                .edit("web", ServiceManifest::preferDualStack)
                .settle();

        assertThat(dual.writes()).hasSize(1);
    }
}
