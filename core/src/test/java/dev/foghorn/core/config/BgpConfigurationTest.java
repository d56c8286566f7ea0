package dev.foghorn.core.config;

import static dev.foghorn.core.config.BgpManifests.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.AddressRange;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.BfdSettings;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.bgp.Password;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BgpConfigurationTest {
    private final BgpManifests make = new BgpManifests();
    private BgpConfiguration configuration = BgpConfiguration.EMPTY;

    private NodeBgp load(ConfigObject... objects) {
        configuration = BgpManifests.load(configuration, List.of(objects));
        return configuration.on(node("n1", "a"));
    }

    private static List<String> messages(NodeBgp here) {
        return here.problems().stream().map(Problem::message).toList();
    }

    private static List<String> advertisementsOf(String pool, NodeBgp here) {
        return here.advertisementsOf(here.pools().named(pool).orElseThrow()).stream()
                .map(BgpAdvertisement::name)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            myASN=0                                 | spec.myASN is 0
            peerASN=0                               | spec.peerASN is missing, and so is spec.dynamicASN
            dynamicASN=external                     | spec.peerASN is set, and so is spec.dynamicASN
            interface=eth1                          | spec.peerAddress is set, and so is spec.interface
            peerAddress=                            | spec.peerAddress is missing
            peerAddress=router.lan                  | "router.lan", which is not an IP address
            peerAddress=10.0.0.1/24                 | Write 10.0.0.1, with no prefix length
            sourceAddress=2001:db8::1               | spec.sourceAddress is not in the peer's family
            routerID=2001:db8::1                    | spec.routerID is 2001:db8::1
            peerASN=64500 on=MULTIHOP               | spec.ebgpMultiHop is set
            holdTime=2999ms                         | spec.holdTime makes the hold time 2 s
            holdTime=19h                            | spec.holdTime makes the hold time 68400 s
            holdTime=90                             | Write a time with its unit
            keepaliveTime=500ms                     | spec.keepaliveTime makes the hold time 1 s
            holdTime=9s keepaliveTime=10s           | spec.keepaliveTime is longer than spec.holdTime
            password=x passwordSecret=y             | is set, and so is spec.password
            passwordSecret=gone                     | no Secret of type kubernetes.io/basic-auth has that name
            bfdProfile=gone                         | no sound BFDProfile has that name
            vrf=a-name-that-is-too-long             | which no device can be called
            foghorn.dev/next-hop=10.0.0.5,10.0.0.6  | one address of each family
            """)
    void aFaultyPeerIsSetAsideAlone(String fields, String complaint) {
        NodeBgp here = load(make.peer("bad", fields), make.peer("good", "peerAddress=10.0.0.2"));

        assertThat(here.neighbors()).extracting(Neighbor::name).containsExactly("good");
        assertThat(messages(here))
                .singleElement()
                .asString()
                .startsWith("BGPPeer metallb-system/bad: ")
                .contains(complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aggregationLength=33                        | spec.aggregationLength is 33
            aggregationLengthV6=129                     | spec.aggregationLengthV6 is 129
            aggregationLength=23                        | wider than 192.0.2.0-192.0.2.255 in pool "p". Use 24 or more
            aggregationLength=24 services=app:web       | spec.serviceSelectors leaves out
            communities=65536:1                         | neither a community nor the name of one
            communities=large:1:2:4294967296            | neither a community nor the name of one
            communities=no-export                       | Define the name in a Community object
            communities=1:2,1:2                         | spec.communities[1] repeats
            peers=a,a                                   | spec.peers[1] repeats
            localPref=-1                                | spec.localPref is -1
            foghorn.dev/med=low                         | foghorn.dev/med] is "low"
            foghorn.dev/as-path-prepend=33              | Use a number from 0 to 32
            """)
    void aFaultyAdvertisementIsSetAsideAlone(String fields, String complaint) {
        NodeBgp here =
                load(make.pool("p", "192.0.2.0/24"), make.advertisement("bad", fields), make.advertisement("good"));

        assertThat(advertisementsOf("p", here)).containsExactly("good");
        assertThat(messages(here)).singleElement().asString().contains(complaint);
    }

    @ParameterizedTest
    @CsvSource({
        "peerPort=179, 90",
        "holdTime=9000ms, 9",
        "keepaliveTime=10s, 30",
        "holdTime=9s keepaliveTime=9s, 9",
        "holdTime=0s, 0"
    })
    void theHoldTimeFollowsFromWhicheverTimersAreGiven(String fields, int seconds) {
        assertThat(load(make.peer("p", fields)).neighbors().getFirst().session().holdSeconds())
                .isEqualTo(seconds);
    }

    @Test // MetalLB #2949
    void aFaultIsReportedOnlyOnTheNodesThatItConcerns() {
        NodeBgp here = load(make.peer("a", "nodes=rack:a"), make.peer("b", "nodes=rack:b myASN=0"));

        assertThat(here.problems()).isEmpty();
        assertThat(configuration.on(node("n2", "b")).problems()).hasSize(1);
    }

    @Test
    void aPeerWhoseSecretIsDeletedKeepsItsPassword() {
        var secret = new PasswordSecret(make.metadata("Secret", "auth"), Optional.of(Password.of("s3cret")));
        load(make.peer("p", "passwordSecret=auth"), secret);

        NodeBgp here = load(make.peer("p", "passwordSecret=auth"));

        assertThat(here.neighbors().getFirst().session().password()).isEqualTo(Password.of("s3cret"));
        assertThat(here.problems()).hasSize(1);
    }

    @Test
    void noTextFormHoldsAPassword() {
        BgpPeerSpec tooLong = make.peer("long", "password=" + "s3cret".repeat(14));
        NodeBgp here = load(make.peer("p", "password=s3cret"), tooLong);

        assertThat(List.of(configuration, tooLong, here.neighbors(), messages(here))
                        .toString())
                .contains("too long")
                .doesNotContain("s3cret");
    }

    @Test
    void ofTwoPeersForOneRouterTheOlderStandsWhereBothSelectTheNode() {
        NodeBgp here = load(
                make.peer("z-old", "nodes=rack:a"),
                make.peer("young"),
                make.peer("other-source", "sourceAddress=10.0.0.99"));

        assertThat(here.neighbors()).extracting(Neighbor::name).containsExactly("z-old", "other-source");
        assertThat(messages(here)).singleElement().asString().contains("older BGPPeer \"z-old\"");
        assertThat(configuration.on(node("n2", "b")).problems()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "localPref=200, false",
        "localPref=100, true",
        "localPref=200 peers=b, true",
        "localPref=200 aggregationLength=24, true",
        "localPref=200 aggregationLengthV6=64, false"
    })
    void localPreferencesConflictOnlyForOnePrefixAndPeer(String fields, boolean bothStand) {
        NodeBgp here = load(
                make.pool("p", "192.0.2.0/24"),
                make.advertisement("old", "peers=a"),
                make.advertisement("young", fields));

        assertThat(advertisementsOf("p", here)).isEqualTo(bothStand ? List.of("old", "young") : List.of("old"));
        assertThat(here.problems().isEmpty()).isEqualTo(bothStand);
    }

    @Test
    void aSmallPoolDoesNotTakeAnAggregateAwayFromTheOthers() {
        NodeBgp here = load(
                make.pool("big", "192.0.2.0/24"),
                make.pool("small", "198.51.100.0/28"),
                make.advertisement("all", "aggregationLength=24"));

        assertThat(advertisementsOf("big", here)).containsExactly("all");
        assertThat(advertisementsOf("small", here)).isEmpty();
        assertThat(here.problems()).hasSize(1);
    }

    @Test
    void anAdvertisementThatIsEditedTooWideKeepsItsLastGoodVersion() {
        load(make.pool("p", "192.0.2.0/24"), make.advertisement("a", "aggregationLength=24"));
        NodeBgp here = load(make.pool("p", "192.0.2.0/24"), make.advertisement("a", "aggregationLength=16"));

        assertThat(advertisementsOf("p", here)).containsExactly("a");
        assertThat(configuration.advertisements().getFirst().lengthV4()).isEqualTo(24);
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.10, 192.0.2.20, 30",
        "192.0.2.1, 192.0.2.255, 25",
        "192.0.2.7, 192.0.2.7, 32",
        "0.0.0.0, 255.255.255.255, 0",
        "255.255.255.253, 255.255.255.255, 31",
        "2001:db8::1, 2001:db8:0:2::, 64"
    })
    void aRangeCountsAsItsLargestBlock(String first, String last, int length) {
        assertThat(new AddressRange(IpAddress.of(first), IpAddress.of(last)).shortestPrefixLength())
                .isEqualTo(length);
    }

    @Test
    void theOlderOfTwoAliasesStands() {
        var older = new CommunitySpec(
                make.metadata("Community", "z"), List.of(new CommunitySpec.Alias("edge", "large:1:2:3")));
        var younger =
                new CommunitySpec(make.metadata("Community", "a"), List.of(new CommunitySpec.Alias("edge", "1:2")));

        NodeBgp here = load(younger, older, make.advertisement("a", "communities=edge,7:8"));

        assertThat(configuration.advertisements().getFirst().attributes().communities())
                .hasToString("[large:1:2:3, 7:8]");
        assertThat(messages(here)).singleElement().asString().startsWith("Community metallb-system/a:");
    }

    @Test
    void anEmptyBfdProfileHasMetalLbsDefaults() {
        var profile = new BfdProfileSpec(make.metadata("BFDProfile", "plain"), 0, 0, 0, false, 0, false, 0);

        assertThat(load(profile, make.peer("p", "bfdProfile=plain"))
                        .neighbors()
                        .getFirst()
                        .bfd())
                .contains(new BfdSettings(300, 300, 3, 0, false, 1));
    }

    @Test
    void aMisspeltAnnotationIsPointedOut() {
        NodeBgp here = load(make.peer("p", "foghorn.dev/nexthop=node"));

        assertThat(here.neighbors()).hasSize(1);
        assertThat(messages(here)).singleElement().asString().contains("use foghorn.dev/next-hop");
    }
}
