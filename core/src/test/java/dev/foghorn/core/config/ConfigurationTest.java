package dev.foghorn.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    private static final List<IpAddress> ADDRESS = List.of(IpAddress.of("192.0.2.7"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            192.0.2.7                           | 192.0.2.7
            ' 192.0.2.0/24 '                    | 192.0.2.0-192.0.2.255
            192.0.2.1 - 192.0.2.9               | 192.0.2.1-192.0.2.9
            192.0.2.1\u00a0\u2013\u00a0192.0.2.9 | 192.0.2.1-192.0.2.9
            2001:0DB8:0000::0001-2001:DB8::00FF | 2001:db8::1-2001:db8::ff
            2001:db8::/63                       | 2001:db8::-2001:db8:0:1:ffff:ffff:ffff:ffff
            0.0.0.0/0                           | 0.0.0.0-255.255.255.255
            """)
    void readsEntriesAsPeopleTypeThem(String typed, String meant) {
        Configuration loaded = load(pool("lan", 1, typed));

        assertThat(loaded.problems()).isEmpty();
        assertThat(loaded.pools().named("lan").orElseThrow().ranges())
                .singleElement()
                .hasToString(meant);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            192.0.2.10-20              | Write both ends in full: 192.0.2.10-192.0.2.20
            192.0.2.9-192.0.2.1        | Write 192.0.2.1-192.0.2.9
            192.168.001.010            | Write 192.168.1.10: some programs read a leading zero as octal
            192.0.2.1-2001:db8::1      | Give each family an entry of its own
            192.0.2.0/33               | Use a number from 0 to 32
            192.0.2.0/255.255.255.0    | Use a number from 0 to 32
            192.0.2.1/24-192.0.2.9/24  | Write either
            192.0.2.1,192.0.2.2        | Give each range a list entry of its own
            192.0.2.1-192.0.2.256      | Write an address such as
            ''                         | Write an address such as
            """)
    void setsAsideAPoolWithABadEntryAndSaysHowToMendIt(String typed, String mend) {
        Configuration loaded = load(pool("bad", 1, "198.51.100.1", typed), pool("good", 2, "203.0.113.1"));

        assertThat(loaded.pools().inForce()).map(Pool::name).containsExactly("good");
        assertThat(loaded.problems())
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .startsWith("IPAddressPool metallb-system/bad: spec.addresses[1] is \"" + typed + "\"")
                .contains(mend);
    }

    @Property
    void noEntryBreaksTheLoader(@ForAll("nearAddresses") String typed) {
        Configuration loaded = load(pool("lan", 1, typed));

        assertThat(loaded.pools().inForce().isEmpty())
                .isEqualTo(loaded.problems().stream().anyMatch(Problem::isError));
    }

    @Provide
    Arbitrary<String> nearAddresses() {
        return Arbitraries.of(
                        "192.0.2.1", "::", "::ffff:", "2001:db8::", "-", "/", "0", "24", "128", " ", ".", "%", "\u0663")
                .list()
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
    }

    @Test
    void hostBitsAreDroppedWithAWarning() {
        Configuration loaded = load(pool("routed", 1, "172.22.50.10/24"));

        assertThat(loaded.pools().covering(IpAddress.of("172.22.50.0"))).isPresent();
        assertThat(loaded.problems())
                .noneMatch(Problem::isError)
                .singleElement()
                .extracting(Problem::mend)
                .isEqualTo(
                        "Write 172.22.50.10-172.22.50.255 to start at 172.22.50.10, or 172.22.50.0/24 for the block");
    }

    @Test
    void ofTwoOverlappingPoolsTheOlderStandsInWhateverOrderTheyCome() {
        PoolSpec older = pool("z", 1, "192.0.2.128/25");
        PoolSpec younger = pool("a", 2, "192.0.2.0/24");

        assertThat(load(older, younger))
                .isEqualTo(load(younger, older))
                .isEqualTo(load(younger).reload(List.of(younger, older)));
        assertThat(load(younger, older).problems())
                .map(Problem::message)
                .containsExactly(
                        "IPAddressPool metallb-system/a: spec.addresses[0] is \"192.0.2.0/24\", which overlaps "
                                + "192.0.2.128-192.0.2.255 in the older pool \"z\". Remove the overlap from one of them.");
    }

    @Test
    void aPoolMayNeitherBeEmptyNorOverlapItself() {
        assertThat(load(pool("a", 1), pool("b", 2, "192.0.2.0/24", "192.0.2.7")).problems())
                .map(Problem::field)
                .containsExactly("spec.addresses", "spec.addresses[1]");
    }

    @Test
    void aFaultyEditKeepsTheLastGoodVersionButANewObjectOfTheSameNameHasNone() {
        Configuration good = load(pool("lan", 1, "192.0.2.0/24"), advertisement(Scope.EVERYTHING));
        Scope repeated = new Scope(List.of("lan", "lan"), List.of(), List.of(), List.of());

        Configuration edited = good.reload(List.of(pool("lan", 1, "oops"), advertisement(repeated)));

        assertThat(edited.problems()).hasSize(2);
        assertThat(edited.pools().named("lan")).isEqualTo(good.pools().named("lan"));
        assertThat(edited.l2Advertisements()).isEqualTo(good.l2Advertisements());
        assertThat(edited.reload(List.of(pool("lan", 2, "oops"))).pools().inForce())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "rack, in, a, .operator",
        "rack, In, , .values",
        "rack, Exists, a, .values",
        "my rack, In, a, ''",
        "rack, In, *, ''"
    })
    void aMalformedSelectorIsNamed(String key, String operator, String value, String part) {
        var selector = new Selector(
                Map.of(),
                List.of(new Selector.Expression(
                        key, operator, Stream.ofNullable(value).toList())));

        Configuration loaded = load(advertisement(new Scope(List.of(), List.of(), List.of(selector), List.of())));

        assertThat(loaded.l2Advertisements()).isEmpty();
        assertThat(loaded.problems())
                .map(Problem::field)
                .containsExactly("spec.nodeSelectors[0].matchExpressions[0]" + part);
    }

    @Test
    void aPoolThatIsFaultyFromTheStartIsStillAdvertisedByNameAndByLabel() {
        var byName = advertisement(new Scope(List.of("lan"), List.of(), List.of(), List.of()));
        var byLabel = advertisement(new Scope(List.of(), List.of(Selector.of("pool", "lan")), List.of(), List.of()));
        var other = advertisement(new Scope(List.of("wan"), List.of(), List.of(), List.of()));
        Configuration loaded = load(pool("lan", 1, "192.0.2.O/24"), byName, byLabel, other);

        assertThat(loaded.l2AdvertisementsFor(allocatedFrom("lan"), ADDRESS)).containsExactly(byName, byLabel);
        assertThat(loaded.l2AdvertisementsFor(allocatedFrom("lan"), List.of())).isEmpty();
    }

    @Test
    void anAnnotationDoesNotPutAnAddressInASoundPool() {
        Configuration loaded = load(pool("lan", 1, "198.51.100.0/24"), advertisement(Scope.EVERYTHING));

        assertThat(loaded.l2AdvertisementsFor(allocatedFrom("lan"), ADDRESS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.0/24, IPV4, 254",
        "192.0.2.0/32, IPV4, 0",
        "192.0.2.254-192.0.3.1, IPV4, 2",
        "2001:db8::/67, IPV6, 2305843009213693952",
        "2001:db8::/66, IPV6, 9223372036854775807",
        "2001:db8::/64 2001:db8:1::/120, IPV6, 9223372036854775807"
    })
    void capacityLeavesOutBuggyAddressesAndSaturates(String entries, Family family, long capacity) {
        var spec = new PoolSpec(
                metadata("IPAddressPool", "lan", 1), List.of(entries.split(" ")), true, true, Optional.empty());

        assertThat(load(spec).pools().named("lan").orElseThrow().capacity(family))
                .isEqualTo(capacity);
    }

    private static Configuration load(ConfigObject... objects) {
        return Configuration.load(List.of(objects));
    }

    private static PoolSpec pool(String name, int created, String... addresses) {
        return new PoolSpec(
                metadata("IPAddressPool", name, created), List.of(addresses), true, false, Optional.empty());
    }

    private static L2Advertisement advertisement(Scope scope) {
        return new L2Advertisement(metadata("L2Advertisement", "lan", 1), scope, List.of(), List.of());
    }

    private static Metadata metadata(String kind, String name, int created) {
        var ref = new ObjectRef("metallb.io/v1beta1", kind, "metallb-system", name, "uid-" + created);
        return new Metadata(ref, Instant.ofEpochSecond(created), Map.of("pool", name));
    }

    private static Service allocatedFrom(String pool) {
        var spec = new Service.Spec(
                true,
                "",
                "",
                List.of(Family.IPV4),
                Service.FamilyPolicy.SINGLE_STACK,
                Service.TrafficPolicy.CLUSTER,
                Map.of(),
                List.of());
        return new Service(
                new ServiceKey("default", "web"),
                "uid",
                "1",
                Instant.EPOCH,
                Map.of(),
                Map.of("metallb.io/ip-allocated-from-pool", pool),
                spec,
                ADDRESS);
    }
}
