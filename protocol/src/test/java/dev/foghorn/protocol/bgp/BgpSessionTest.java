package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.protocol.bgp.FakeRouter.MARKER;
import static dev.foghorn.protocol.bgp.FakeRouter.MODERN;
import static dev.foghorn.protocol.bgp.FakeRouter.neighbor;
import static dev.foghorn.protocol.bgp.FakeRouter.open;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.bgp.Asn;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.bgp.PeerAs;
import dev.foghorn.protocol.bgp.BgpMessage.Keepalive;
import dev.foghorn.protocol.bgp.BgpMessage.Open;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BgpSessionTest {
    private final FakeRouter router = FakeRouter.external();

    @Test
    void theSmallerHoldTimeAppliesAndReallyExpires() {
        router.establish(open(64501, 9, MODERN));
        router.pass(seconds(9) - 1);
        assertThat(router.session.isEstablished()).isTrue();
        assertThat(router.heard).filteredOn(Keepalive.class::isInstance).hasSizeBetween(3, 5);

        router.pass(1);

        assertThat(router.heard.getLast()).isEqualTo(Notification.of(Cause.HOLD_TIMER_EXPIRED));
        assertThat(router.session.lastError()).isEqualTo("the peer was silent for the hold time of 9 s");
    }

    @Test
    void aHoldTimeOfZeroTurnsOffBothTimers() {
        router.establish(open(64501, 0, MODERN)).pass(seconds(100_000));

        assertThat(router.session.isEstablished()).isTrue();
        assertThat(router.heard).filteredOn(Keepalive.class::isInstance).hasSize(1);
    }

    @Test
    void theWrongAsIsNamed() {
        var strict = new FakeRouter(neighbor(64500, new PeerAs.Exactly(new Asn(65001)), false));

        strict.establish(open(65010, 90, MODERN));

        assertThat(strict.heard.getLast()).isEqualTo(Notification.of(Cause.BAD_PEER_AS));
        assertThat(strict.session.lastError()).isEqualTo("the peer is AS 65010, not 65001");
    }

    @ParameterizedTest
    @CsvSource({
        "true, 64500, true",
        "true, 64501, false",
        "false, 64500, false",
        "false, 4200000001, true",
        "false, 0, false"
    })
    void aDynamicAsAcceptsOnlyItsKind(boolean internal, long theirs, boolean accepted) {
        var dynamic = new FakeRouter(neighbor(64500, internal ? new PeerAs.Internal() : new PeerAs.External(), false));

        assertThat(dynamic.establish(open(theirs, 90, MODERN)).session.isEstablished())
                .isEqualTo(accepted);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            001d 01 03 fbf5 005a 0a000001 00           | 2 | 1 | 0004
            001d 01 04 fbf5 0002 0a000001 00           | 2 | 6 | ''
            001d 01 04 fbf5 005a 00000000 00           | 2 | 3 | ''
            001f 01 04 fbf5 005a 0a000001 02 0100      | 2 | 4 | ''
            0021 01 04 fbf5 005a 0a000001 04 0202 4104 | 2 | 0 | ''
            001d 01 04 fbf5 005a 0a000001 09           | 2 | 0 | ''
            001c 01                                    | 1 | 2 | 001c
            0013 04                                    | 5 | 1 | ''
            """)
    void aBadOpeningGetsTheRightNotification(String message, int code, int subcode, String data) {
        router.accept().say(MARKER + message);

        assertThat(router.heard.getLast()).isEqualTo(new Notification(code, subcode, data));
        assertThat(router.open).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1001 02                          | 1 | 2  | 1001
            0012 04                          | 1 | 2  | 0012
            0014 04 00                       | 1 | 2  | 0014
            0013 09                          | 1 | 3  | 09
            0017 02 0001 0000                | 3 | 1  | ''
            0017 02 0000 0009                | 3 | 1  | ''
            001d 02 0000 0000 21 0a00000100  | 3 | 10 | ''
            0019 02 0000 0000 18 0a          | 3 | 10 | ''
            001d 01 04 fbf5 005a 0a000001 00 | 5 | 3  | ''
            """)
    void aBadMessageEndsAnEstablishedSessionWithTheRightNotification(
            String message, int code, int subcode, String data) {
        router.establish().say(MARKER + message);

        assertThat(router.heard.getLast()).isEqualTo(new Notification(code, subcode, data));
        assertThat(router.open).isFalse();
    }

    @Test
    void aBadMarkerIsNoticed() {
        assertThat(router.establish().say("00".repeat(19)).heard.getLast()).isEqualTo(new Notification(1, 1, ""));
    }

    @Test
    void aMessageMayArriveOneByteAtATime() {
        router.accept();
        ByteBuffer stream = ByteBuffer.allocate(100);
        // An OPEN in the extended form of RFC 9072 with an unknown capability, a KEEPALIVE and an UPDATE.
        String hex = MARKER + "002b0104fbf5005a0a000001ffff000b020008f0004104fa56ea01" + MARKER + "001304" + MARKER
                + "001b0200000000180a0000";

        for (byte next : HexFormat.of().parseHex(hex)) {
            router.say(stream.put(next).flip());
            stream.compact();
        }

        assertThat(router.session.isEstablished()).isTrue();
        assertThat(stream.position()).isZero();
    }

    @Test
    void anOperatorsShutdownMessageIsShownButCannotForgeALogLine() {
        router.establish().say(Notification.shutdown("back at\n10:00"));

        assertThat(router.session.lastError())
                .isEqualTo("the peer ended the session: administrative shutdown, \"back at 10:00\" (NOTIFICATION 6/2)");
    }

    @Test
    void beingTurnedAwayAfterANotificationDoesNotBuryItsReason() {
        router.establish().say(Notification.of(Cause.TOO_MANY_PREFIXES));

        router.accept().session.lost("closed", router.now);

        assertThat(router.session.lastError()).contains("its limit on prefixes is reached");
    }

    @Test
    void aPeerThatRefusesCapabilitiesIsTriedWithout() {
        router.accept().say(Notification.of(Cause.UNSUPPORTED_PARAMETER)).accept();

        assertThat(((Open) router.heard.getLast()).offers()).isEqualTo(Capabilities.NONE);
    }

    @Test
    void retriesBackOffWithJitterUpToACap() {
        for (int i = 0; i < 12; i++) {
            router.establish().say(Notification.of(Cause.TOO_MANY_PREFIXES));
        }

        List<Long> gaps = IntStream.range(1, 12)
                .mapToObj(i -> router.dials.get(i) - router.dials.get(i - 1))
                .toList();
        assertThat(gaps.subList(0, 8)).isSorted();
        assertThat(gaps.getFirst()).isLessThan(seconds(1));
        assertThat(gaps.subList(7, 11))
                .doesNotHaveDuplicates()
                .allMatch(gap -> gap >= seconds(22) && gap <= seconds(30));
    }

    @Test
    void aSessionThatLastedIsRetriedAtOnce() {
        for (int i = 0; i < 8; i++) {
            router.accept().session.lost("reset", router.now);
        }
        router.establish().pass(seconds(60));

        router.session.lost("reset", router.now);

        assertThat(router.settle() - router.now).isLessThan(seconds(1));
    }

    @Test
    void connectTimeFixesTheGapBetweenAttempts() {
        Neighbor plain = neighbor(64500, new PeerAs.External(), false);
        var silent = new FakeRouter(new Neighbor(
                "r",
                plain.session(),
                Optional.empty(),
                Optional.of(Duration.ofSeconds(2)),
                List.of(),
                Optional.empty(),
                false));

        silent.pass(seconds(60));

        assertThat(silent.dials).hasSizeBetween(26, 40);
        assertThat(silent.session.lastError()).contains("does not answer", "password");
    }

    @Test
    void aPeerThatTalksButStopsReadingIsDropped() {
        router.establish(open(64501, 9, MODERN)).window = 0;
        router.want("192.0.2.7/32", Attributes.PLAIN);

        for (int second = 0; second < 18; second++) {
            assertThat(router.session.isEstablished()).isTrue();
            router.say(new Keepalive()).pass(seconds(1));
        }

        assertThat(router.session.lastError()).isEqualTo("the peer has stopped reading what we send");
    }

    @Test // cilium#31346
    void aGracefulRestartSetsBothBitsAndLeavesWithoutACease() {
        var helper = new FakeRouter(neighbor(64500, new PeerAs.External(), true)).establish();
        assertThat(((Open) helper.heard.getFirst()).offers().restart())
                .contains(new Capabilities.Restart(true, 120, Set.of(IPV4, IPV6)));

        helper.session.lost("reset", helper.now);
        helper.accept();
        assertThat(((Open) helper.heard.getLast()).offers().restart())
                .contains(new Capabilities.Restart(false, 120, Set.of(IPV4, IPV6)));

        helper.session.leaveForRestart(helper.now);
        assertThat(helper.heard).noneMatch(Notification.class::isInstance);
        assertThat(helper.open).isFalse();
    }

    @Test
    void withoutGracefulRestartLeavingIsAShutdown() {
        router.establish().session.leaveForRestart(router.now);

        assertThat(((Notification) router.heard.getLast()).describe())
                .contains("The Foghorn speaker is stopping", "6/2");
    }

    @Test
    void anOpenHasExactlyTheseBytes() {
        var offers = new Capabilities(
                Set.of(IPV4, IPV6), true, true, true, Optional.of(new Capabilities.Restart(true, 120, Set.of(IPV4))));
        ByteBuffer bytes = ByteBuffer.allocate(100);

        BgpCodec.encode(open(4_200_000_101L, 90, offers), bytes);

        assertThat(HexFormat.of().formatHex(bytes.array(), 16, bytes.position()))
                .isEqualTo(
                        "0043 01 04 5ba0 005a 0a000001 26 0224 010400010001 010400020001 0200 0506000100010002 4006807800010180 4104fa56ea65"
                                .replace(" ", ""));
    }
}
