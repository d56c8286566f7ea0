package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.protocol.bgp.FakeRouter.MARKER;
import static dev.foghorn.protocol.bgp.FakeRouter.MODERN;
import static dev.foghorn.protocol.bgp.FakeRouter.neighbor;
import static dev.foghorn.protocol.bgp.FakeRouter.open;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.bgp.Community;
import dev.foghorn.core.bgp.PeerAs;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.link.LinkAddress;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpdatesTest {
    private static final String HOST = "192.0.2.7/32";

    private final FakeRouter router = FakeRouter.external();

    private static Attributes tagged(long localPref, String... communities) {
        return new Attributes(
                localPref,
                Stream.of(communities)
                        .map(text -> Community.parse(text).orElseThrow())
                        .toList(),
                0,
                OptionalLong.empty(),
                0);
    }

    private static Prefix numbered(int number) {
        return number % 2 == 0
                ? new Prefix(new IpAddress(IPV4, 0, 0x0A00_0000L + number), 32)
                : new Prefix(new IpAddress(IPV6, 0x2001_0DB8L << 32, number), 128);
    }

    @Test // MetalLB #266 and cilium#40944
    void anExternalPeerGetsOriginIgpAndNeitherLocalPrefNorMed() {
        router.establish().want(HOST, tagged(250));

        assertThat(router.updates.getLast())
                .isEqualTo("0000 0014 40010100 400206 02010000fbf4 4003040a00000b 20c0000207".replace(" ", ""));
    }

    @Test
    void anInternalPeerGetsLocalPrefAndAnEmptyPath() {
        var internal = new FakeRouter(neighbor(64500, new PeerAs.Internal(), false)).establish(open(64500, 90, MODERN));

        internal.want(HOST, tagged(250, "65535:65281", "large:1:2:3"));

        assertThat(internal.routes.get(Prefix.of(HOST)))
                .isEqualTo(Map.of(
                        1, "00", 2, "", 3, "0a00000b", 5, "000000fa", 8, "ffffff01", 32, "000000010000000200000003"));
    }

    @Test
    void anOldPeerGetsOurLargeAsInAs4PathAndOnlyIpv4() {
        var old = new FakeRouter(neighbor(4_200_000_101L, new PeerAs.External(), false))
                .establish(open(64501, 90, Capabilities.NONE));

        old.want(HOST, new Attributes(100, List.of(), 1, OptionalLong.of(7), 8));
        old.want("2001:db8::7/128", Attributes.PLAIN);

        assertThat(old.routes)
                .isEqualTo(Map.of(
                        Prefix.of(HOST),
                        Map.of(
                                1,
                                "00",
                                2,
                                "02025ba05ba0",
                                3,
                                "0a00000b",
                                4,
                                "00000007",
                                16,
                                "40045ba049742400",
                                17,
                                "0202fa56ea65fa56ea65")));
        assertThat(old.session.warnings()).singleElement().asString().startsWith("IPv6 family not negotiated");
    }

    @Test
    void aChangeThatThePeerWouldNotSeeIsNotSent() {
        router.establish().want(HOST, tagged(100));
        router.updates.clear();

        router.want(HOST, tagged(200));

        assertThat(router.updates).isEmpty();
    }

    @Test
    void tenThousandRoutesArePackedAndEndOfRibFollowsThemAll() {
        router.accept().say(open(64501, 90, MODERN));
        router.table.offer(IntStream.range(0, 10_000)
                .boxed()
                .collect(toMap(UpdatesTest::numbered, _ -> Map.of("r", Attributes.PLAIN))));

        router.say(new BgpMessage.Keepalive());

        assertThat(router.endsOfRib).containsExactly(10_000, 10_000);
        assertThat(router.updates).hasSizeLessThan(60);
    }

    @Test
    void aRouteRefreshRepeatsOneFamily() {
        router.establish().want(HOST, Attributes.PLAIN);
        router.want("2001:db8::7/128", Attributes.PLAIN);
        router.routes.clear();

        router.say(MARKER + "0017 05 0002 00 01");

        assertThat(router.routes).containsOnlyKeys(Prefix.of("2001:db8::7/128"));
    }

    @ParameterizedTest
    @CsvSource({"64, true", "980, true", "1100, false"})
    void anyNumberOfCommunitiesIsSentOrExplained(int count, boolean fits) {
        router.establish()
                .want(
                        "2001:db8::7/128",
                        tagged(
                                100,
                                IntStream.range(0, count)
                                        .mapToObj(i -> "1:" + i)
                                        .toArray(String[]::new)));

        assertThat(router.routes.values().stream().map(route -> route.get(8).length() / 8))
                .isEqualTo(fits ? List.of(count) : List.of());
        assertThat(router.session.warnings().isEmpty()).isEqualTo(fits);
    }

    @ParameterizedTest // cilium#37831
    @CsvSource({
        "10.0.0.11,    IPV6, false, 2001:db8::11",
        "10.9.9.9,     IPV6, false, ",
        "2001:db8::11, IPV4, true,  10.0.0.11",
        "2001:db8::99, IPV4, true,  2001:db8::99",
        "2001:db8::99, IPV4, false, ",
        "fe80::11,     IPV4, true,  fe80::11",
        "fe80::11,     IPV4, false, 10.0.0.11"
    })
    void theNextHopIsARealAddressOrAbsent(String local, Family family, boolean extended, String expected) {
        List<LinkAddress> addresses = Stream.of("fe80::11/64", "2001:db8::11/64", "10.0.0.11/24")
                .map(LinkAddress::of)
                .toList();
        var end = new LocalEnd(
                "n1", IpAddress.of(local), List.of(new HostLink(2, "eth0", new Mac(2), Set.of(), addresses)), "eth0");

        assertThat(end.nextHop(family, List.of(), extended))
                .isEqualTo(Optional.ofNullable(expected).map(IpAddress::of));
    }

    @Test
    void aFullInternetTableLeavesNothingBehind() {
        router.establish();
        ByteBuffer update = ByteBuffer.wrap(HexFormat.of()
                .parseHex(MARKER + "002f020000001440010100400206020100000001" + "4003040a00000118000000"));
        long before = heapInUse();

        for (int prefix = 0; prefix < 1_000_000; prefix++) {
            router.session.received(update.putInt(43, 24 << 24 | prefix).rewind(), router.now);
        }

        assertThat(heapInUse() - before).isLessThan(1_000_000);
        assertThat(update.hasRemaining()).isFalse();
        assertThat(router.session.isEstablished()).isTrue();
    }

    private static long heapInUse() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    @Property(tries = 100)
    void aSlowPeerEndsUpWithExactlyWhatItIsDue(@ForAll long seed) {
        var random = new Random(seed);
        FakeRouter slow = FakeRouter.external().establish();
        var due = new HashMap<Prefix, String>();
        for (int step = 0; step < 30; step++) {
            var change = new HashMap<Prefix, Map<String, Attributes>>();
            random.ints(random.nextInt(step == 0 ? 2500 : 40), 0, 3000)
                    .mapToObj(UpdatesTest::numbered)
                    .forEach(prefix -> {
                        int tag = random.nextInt(4);
                        change.put(prefix, tag == 0 ? Map.of() : Map.of("r", tagged(100, "0:" + tag)));
                        due.compute(prefix, (_, _) -> tag == 0 ? null : "0000000" + tag);
                    });
            slow.table.offer(change);
            slow.window = random.nextBoolean() ? 0 : random.nextInt(3000);
            if (random.nextInt(10) == 0) {
                slow.say(MARKER + "0017 05 0001 00 01");
            }
            slow.settle();
        }

        slow.window = Integer.MAX_VALUE;
        slow.settle();

        assertThat(slow.routes.entrySet().stream()
                        .collect(toMap(
                                Map.Entry::getKey, route -> route.getValue().get(8))))
                .isEqualTo(due);
    }
}
