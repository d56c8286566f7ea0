package dev.foghorn.core.allocate;

import static dev.foghorn.core.allocate.Manifests.ips;
import static dev.foghorn.core.allocate.Manifests.key;
import static dev.foghorn.core.allocate.Manifests.pool;
import static dev.foghorn.core.allocate.Manifests.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.allocate.Reason.Clash;
import dev.foghorn.core.cluster.Notice;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AssignmentTest {
    private final SimulatedCluster onlyOne = SimulatedCluster.with(pool("only-one", "192.0.2.7/32"));
    private final SimulatedCluster lan = SimulatedCluster.with(pool("lan", "192.0.2.10-192.0.2.19"));

    @Test
    void entriesAreUsedAsWrittenEachFromItsLowestAddress() {
        lan.apply(pool("lan", "192.0.2.20-192.0.2.21", "192.0.2.10/32"))
                .create(service("a"), service("b"), service("c"))
                .settle();

        assertThat(Stream.of("a", "b", "c").map(lan::addressesOf))
                .containsExactly(List.of("192.0.2.20"), List.of("192.0.2.21"), List.of("192.0.2.10"));
        assertThat(lan.writes()).hasSize(3);
        assertThat(lan.eventsOn("a"))
                .containsExactly(Notice.normal("IPAllocated", "Assigned 192.0.2.20 from IPAddressPool \"lan\"."));
    }

    @Test
    void aDeletedServicesAddressGoesToTheOneThatHasWaitedLongest() {
        onlyOne.create(service("shop"), service("wiki"), service("blog")).settle();
        assertThat(onlyOne.whyPending("wiki"))
                .isEqualTo(new Reason.PoolsFull(List.of("only-one"), List.of(Family.IPV4)));

        onlyOne.delete("shop").settle();

        assertThat(onlyOne.addressesOf("wiki")).containsExactly("192.0.2.7");
        assertThat(onlyOne.addressesOf("blog")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "example.com/lb"})
    void aChangeOfTypeReleasesTheAddressThoughTheClassGoesWithIt(String ownClass) {
        var cluster = new SimulatedCluster(ownClass, pool("only-one", "192.0.2.7"));
        cluster.create(service("shop").ofClass(ownClass), service("blog").ofClass(ownClass))
                .settle();

        cluster.edit("shop", shop -> shop.loadBalancer(false)).settle();

        assertThat(cluster.poolOf("shop")).isEmpty();
        assertThat(cluster.addressesOf("blog")).containsExactly("192.0.2.7");
    }

    @Test
    void servicesOfAnotherClassAreNeverTouched() {
        var classy = new SimulatedCluster("ours", pool("lan", "192.0.2.0/24"));
        classy.create(service("classless"), service("foreign").ofClass("theirs"))
                .setStatus("foreign", "203.0.113.1")
                .settle();
        lan.create(service("foreign").ofClass("theirs")).settle();

        assertThat(classy.writes()).isEmpty();
        assertThat(lan.writes()).isEmpty();
    }

    @Test // MetalLB #1774: after a restart, a waiting Service was given an address already in use.
    void aRestartDoesNotGiveATakenAddressToAWaitingService() {
        onlyOne.create(service("shop"), service("blog"))
                .settle()
                .restartController()
                .settle();

        assertThat(onlyOne.writesTo("shop")).hasSize(1);
        assertThat(onlyOne.writesTo("blog")).isEmpty();
    }

    @Test
    void aHolderThatMustMoveAtARestartDoesNotTakeAYoungerHoldersAddress() {
        lan.create(service("old"), service("young"))
                .setStatus("old", "203.0.113.1")
                .setStatus("young", "192.0.2.10");

        lan.restartController().settle();

        assertThat(lan.addressesOf("young")).containsExactly("192.0.2.10");
        assertThat(lan.addressesOf("old")).containsExactly("192.0.2.11");
    }

    @Test
    void ofTwoHoldersOfOneAddressTheOlderKeepsIt() {
        lan.create(service("old"), service("young"))
                .setStatus("old", "192.0.2.15")
                .setStatus("young", "192.0.2.15");

        lan.restartController().settle();

        assertThat(lan.addressesOf("old")).containsExactly("192.0.2.15");
        assertThat(lan.addressesOf("young")).containsExactly("192.0.2.10");
    }

    @Test
    void anAddressIsNotHandedOnUntilTheWatchShowsItFree() {
        lan.create(service("shop"), service("blog").requesting("192.0.2.10")).settle();

        lan.edit("shop", shop -> shop.requesting("192.0.2.12"))
                .deliver(1)
                .plan()
                .send(0, false)
                .plan();
        assertThat(lan.inFlight()).isEmpty();

        assertThat(lan.settle().addressesOf("blog")).containsExactly("192.0.2.10");
    }

    @Test
    void twoServicesCanSwapAddresses() {
        lan.create(service("a"), service("b")).settle();

        lan.edit("a", a -> a.requesting("192.0.2.11"))
                .edit("b", b -> b.requesting("192.0.2.10"))
                .settle();

        assertThat(lan.addressesOf("a")).containsExactly("192.0.2.11");
        assertThat(lan.addressesOf("b")).containsExactly("192.0.2.10");
    }

    @Test // MetalLB #1755: deleting a pool that was in use wedged the controller.
    void aDeletedPoolsServicesMoveAndSayWhy() {
        lan.create(service("orphan")).settle();

        lan.deletePool("lan")
                .apply(pool("new", "198.51.100.1-198.51.100.9"))
                .create(service("fresh"))
                .settle();
        lan.restartController().settle();

        assertThat(lan.addressesOf("orphan")).containsExactly("198.51.100.1");
        assertThat(lan.addressesOf("fresh")).containsExactly("198.51.100.2");
        assertThat(lan.eventsOn("orphan"))
                .contains(Notice.normal("ClearAssignment", "Released 192.0.2.10. No IPAddressPool holds 192.0.2.10."));
    }

    @Test
    void removingEveryPoolClearsEveryService() {
        lan.create(service("shop")).settle().deletePool("lan").settle();

        assertThat(lan.whyPending("shop")).isEqualTo(new Reason.NoOpenPool(false, List.of()));
        assertThat(lan.poolOf("shop")).isEmpty();
    }

    @Test
    void aRenamedPoolKeepsItsServicesAndTheAnnotationFollows() {
        lan.create(service("shop").requesting("192.0.2.15"))
                .settle()
                .edit("shop", shop -> shop.requesting(""))
                .settle();

        lan.apply(pool("renamed", "192.0.2.10-192.0.2.19"))
                .settle()
                .deletePool("lan")
                .settle();

        assertThat(lan.addressesOf("shop")).containsExactly("192.0.2.15");
        assertThat(lan.poolOf("shop")).isEqualTo("renamed");
    }

    @Test // MetalLB #2949: one bad object froze everything.
    void aTypoInOnePoolCostsNobodyAnAddressEvenAcrossARestart() {
        lan.create(service("shop")).settle();

        lan.apply(pool("lan", "192.0.2.10-192.0.2.I9"))
                .create(service("before"))
                .settle();
        lan.restartController()
                .apply(pool("other", "198.51.100.1"))
                .create(service("after"), service("named").fromPool("lan"))
                .settle();

        assertThat(lan.writesTo("shop")).hasSize(1);
        assertThat(lan.outcomeOf("shop"))
                .isEqualTo(new Outcome.Holds(
                        ips("192.0.2.10"), "lan", Outcome.Basis.HELD_FROM_FAULTY_POOL, Optional.empty()));
        assertThat(lan.addressesOf("before")).as("from the last good version").containsExactly("192.0.2.11");
        assertThat(lan.addressesOf("after")).containsExactly("198.51.100.1");
        assertThat(lan.whyPending("named")).isEqualTo(new Reason.PoolSetAside("lan"));

        assertThat(lan.apply(pool("lan", "192.0.2.10-192.0.2.19")).settle().addressesOf("named"))
                .containsExactly("192.0.2.12");
    }

    @Test
    void aHomeLabsRequestedAddressAndItsOnRequestPool() {
        var home = SimulatedCluster.with(
                pool("first-pool", "192.168.77.200 - 192.168.77.220", "192.168.77.230-192.168.77.230"),
                pool("nas", "192.168.77.53").onRequestOnly());

        home.create(
                        service("media").loadBalancerIp("192.168.77.210"),
                        service("disk").fromPool("nas"))
                .settle();

        assertThat(home.addressesOf("media")).containsExactly("192.168.77.210");
        assertThat(home.addressesOf("disk")).containsExactly("192.168.77.53");
        assertThat(home.usage("first-pool", Family.IPV4)).isEqualTo(new PoolUsage(1, 21));
    }

    @Test
    void aCidrWithHostBitsStartsAtItsNetworkAddressUnlessThatIsAvoided() {
        var routed = SimulatedCluster.with(pool("routed", "172.22.50.10/24"))
                .create(service("first"))
                .settle();
        assertThat(routed.addressesOf("first")).containsExactly("172.22.50.0");

        routed.apply(pool("routed", "172.22.50.10/24").avoidingBuggyIps())
                .create(service("last").requesting("172.22.50.255"))
                .settle();

        assertThat(routed.addressesOf("first")).containsExactly("172.22.50.1");
        assertThat(routed.whyPending("last"))
                .isEqualTo(new Reason.BuggyAddress(IpAddress.of("172.22.50.255"), "routed"));
    }

    @Test
    void aRequestThatCannotBeMetDoesNotFallBack() {
        lan.apply(pool("tiny", "198.51.100.1").onRequestOnly())
                .create(
                        service("first").fromPool("tiny"),
                        service("second").fromPool("tiny"),
                        service("misspelt").fromPool("tinny"),
                        service("outside").requesting("203.0.113.1"),
                        service("both").fromPool("tiny").requesting("192.0.2.10"),
                        service("taken").requesting("198.51.100.1"))
                .settle();

        assertThat(lan.whyPending("second")).isEqualTo(new Reason.PoolsFull(List.of("tiny"), List.of(Family.IPV4)));
        assertThat(lan.whyPending("misspelt")).isEqualTo(new Reason.UnknownPool("tinny"));
        assertThat(lan.whyPending("outside")).isEqualTo(new Reason.NotInOnePool(ips("203.0.113.1")));
        assertThat(lan.whyPending("both")).isEqualTo(new Reason.NotInRequestedPool("lan", "tiny"));
        assertThat(lan.whyPending("taken"))
                .isEqualTo(new Reason.AddressTaken(IpAddress.of("198.51.100.1"), key("first"), new Clash.NoKey()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"192.0.2.15", " 192.0.2.15 ", "192.0.2.15,", "192.0.2.15\n"})
    void aRequestIsReadAsPeopleTypeIt(String typed) {
        assertThat(lan.create(service("shop").requesting(typed)).settle().addressesOf("shop"))
                .containsExactly("192.0.2.15");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            192.0.2.015           | Write 192.0.2.15: some programs read a leading zero as octal
            192.0.2.15/32         | Write 192.0.2.15, with no prefix length
            192.0.2.15,192.0.2.16 | one IPv4 and one IPv6 address
            ,                     | Give one address
            shop.example.com      | which is not an IP address
            """)
    void anUnreadableRequestLeavesThePresentAddressAndSaysHowToMendIt(String typed, String advice) {
        lan.create(service("shop"))
                .settle()
                .edit("shop", shop -> shop.requesting(typed))
                .settle();

        assertThat(lan.addressesOf("shop")).containsExactly("192.0.2.10");
        assertThat(lan.eventsOn("shop").getLast().reason()).isEqualTo("LoadBalancerFailed");
        assertThat(lan.eventsOn("shop").getLast().message()).contains("metallb.io/loadBalancerIPs", advice);
    }

    @Test
    void theFieldAndTheAnnotationTogetherAreRefusedEvenIfTheyAgree() {
        lan.create(service("shop").loadBalancerIp("192.0.2.15").requesting("192.0.2.15"))
                .settle();

        assertThat(lan.whyPending("shop").message()).contains("both set");
    }

    @Test
    void theOldPrefixWorksUnlessTheNewOneIsPresent() {
        String old = "metallb.universe.tf/loadBalancerIPs";
        lan.create(
                        service("old").annotation(old, "192.0.2.15"),
                        service("both").annotation(old, "192.0.2.16").requesting(""))
                .settle();

        assertThat(lan.addressesOf("old")).containsExactly("192.0.2.15");
        assertThat(lan.addressesOf("both")).containsExactly("192.0.2.10");
        assertThat(lan.eventsOn("old")).map(Notice::reason).containsExactly("IPAllocated", "deprecatedAnnotation");
    }

    @Test
    void aMisspeltAnnotationIsPointedOutEvenWhenTheServiceGetsAnAddress() {
        lan.create(service("shop")
                        .annotation("metallb.io/loadbalancerIP", "192.0.2.15")
                        .annotation("metal3.io/uuid", "x"))
                .settle();

        assertThat(lan.eventsOn("shop"))
                .filteredOn(Notice::warning)
                .map(Notice::message)
                .containsExactly(
                        "The annotation metallb.io/loadbalancerIP has no effect: did you mean metallb.io/loadBalancerIPs?");
    }
}
