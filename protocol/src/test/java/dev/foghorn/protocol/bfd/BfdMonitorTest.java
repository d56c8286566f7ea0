package dev.foghorn.protocol.bfd;

import static dev.foghorn.protocol.time.Nanos.millis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.bgp.BfdSettings;
import dev.foghorn.protocol.bfd.BfdPacket.Handshake;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two ends joined in memory, a millisecond at a time. */
class BfdMonitorTest {
    private static final BfdSettings FAST = new BfdSettings(50, 50, 3, 0, false, 1);
    private static final BfdSettings ECHO = new BfdSettings(300, 300, 3, 20, false, 1);

    private BfdEnd us;
    private BfdEnd router;
    private long now;
    private int ttl = 255;
    private boolean routerIsHeard = true;
    private boolean routerForwards = true;

    private void start(BfdSettings ours, BfdSettings theirs, boolean multihop) {
        us = new BfdEnd(ours, multihop, 1);
        router = new BfdEnd(theirs, multihop, 2);
        run(3000);
    }

    private void run(int milliseconds) {
        for (int i = 0; i < milliseconds; i++) {
            now += millis(1);
            deliver(router, us, routerIsHeard);
            deliver(us, router, true);
            us.monitor.advance(now);
            router.monitor.advance(now);
        }
    }

    private void deliver(BfdEnd from, BfdEnd to, boolean arrives) {
        from.inFlight.stream()
                .filter(_ -> arrives)
                .forEach(packet -> to.monitor.receive(
                        packet.writeTo(ByteBuffer.allocate(BfdPacket.BYTES)).flip(), ttl, now));
        from.inFlight.clear();
        from.echoes.stream().filter(_ -> routerForwards || to.equals(us)).forEach(from.monitor::echoReturned);
        from.echoes.clear();
    }

    @Test
    void aSessionStartsSlowlyThenPollsItsWayToTheAgreedRate() {
        start(FAST, new BfdSettings(100, 50, 3, 0, false, 1), false);
        assertThat(us.sent.getFirst().timers().transmit()).isEqualTo(millis(1000));
        assertThat(us.sent).extracting(BfdPacket::state).startsWith(BfdState.DOWN, BfdState.INIT, BfdState.UP);
        assertThat(us.sent).extracting(BfdPacket::handshake).contains(Handshake.POLL, Handshake.FINAL);

        us.sent.clear();
        run(10_000);

        assertThat(us.sent).hasSizeBetween(105, 133).allMatch(packet -> packet.handshake() == Handshake.NONE);
    }

    @Test
    void silenceIsNoticedAfterTheDetectionTimeAndBothEndsKnow() {
        start(FAST, FAST, false);
        routerIsHeard = false;

        run(99);
        assertThat(us.failures).isEmpty();
        run(53);

        assertThat(us.failures).containsExactly("BFD packets from the peer stopped arriving");
        assertThat(us.sent.getLast().diagnostic()).isEqualTo(BfdSession.DETECTION_TIME_EXPIRED);
        assertThat(router.failures).containsExactly("the peer reports that BFD is down");
    }

    @Test
    void switchingBfdOffIsNotAFailure() {
        start(FAST, FAST, false);

        router.monitor.shutDown(now);
        run(5000);

        assertThat(us.monitor.state()).isEqualTo(BfdState.DOWN);
        assertThat(us.failures).isEmpty();
    }

    @Test
    void aRouterThatReplacesItsSessionIsNotAFailure() {
        start(FAST, FAST, false);

        router = new BfdEnd(FAST, false, 3);
        run(3000);

        assertThat(us.monitor.state()).isEqualTo(BfdState.UP);
        assertThat(us.failures).isEmpty();
    }

    @Property(tries = 30)
    void noSequenceOfProfileEditsDropsTheSession(@ForAll long seed) {
        var random = new Random(seed);
        start(FAST, FAST, false);

        for (int edit = 0; edit < 20; edit++) {
            (random.nextBoolean() ? us : router)
                    .monitor.configure(new BfdSettings(
                            random.nextInt(10, 900),
                            random.nextInt(10, 900),
                            random.nextInt(2, 6),
                            20 * random.nextInt(2),
                            false,
                            1));
            run(random.nextInt(1, 1500));
        }

        assertThat(us.failures).isEmpty();
        assertThat(router.failures).isEmpty();
    }

    @Test
    void aPassiveEndSpeaksOnlyWhenSpokenTo() {
        routerIsHeard = false;
        start(new BfdSettings(50, 50, 3, 0, true, 1), FAST, false);
        assertThat(us.sent).isEmpty();

        routerIsHeard = true;
        run(3000);

        assertThat(us.monitor.state()).isEqualTo(BfdState.UP);
    }

    @ParameterizedTest
    @CsvSource({"false, 254, false", "true, 250, true", "true, 249, false"})
    void packetsFromTooFarAwayAreIgnored(boolean multihop, int arrivingTtl, boolean comesUp) {
        ttl = arrivingTtl;
        start(new BfdSettings(50, 50, 3, 0, false, 250), FAST, multihop);

        assertThat(us.monitor.state() == BfdState.UP).isEqualTo(comesUp);
    }

    @Test
    void echoNoticesABrokenForwardingPlaneWhileControlPacketsFlow() {
        start(ECHO, ECHO, false);
        assertThat(us.sent.getLast().timers().receive()).isEqualTo(millis(1000));

        routerForwards = false;
        run(81);

        assertThat(us.failures).containsExactly("BFD echo packets stopped coming back");
        assertThat(us.sent).anyMatch(packet -> packet.diagnostic() == BfdSession.ECHO_FAILED);
    }

    @Test
    void aPauseOfOurOwnIsNotTakenForLostEchoes() {
        start(ECHO, ECHO, false);

        now += millis(500);
        run(1000);

        assertThat(us.failures).isEmpty();
    }

    @Test
    void echoThatNeverWorksIsReportedAndNotBelieved() {
        routerForwards = false;
        start(ECHO, ECHO, false);

        assertThat(us.failures).isEmpty();
        assertThat(us.sent.getLast().timers().receive()).isEqualTo(millis(300));
        assertThat(us.monitor.echoTrouble()).contains("no BFD echo has ever come back, so BFD runs without it");
    }

    @ParameterizedTest
    @CsvSource({
        "00400318 00000001 00000000, version 0",
        "20400018 00000001 00000000, multiplier 0",
        "20400317 00000001 00000000, too short",
        "20400319 00000001 00000000, longer than the datagram",
        "20410318 00000001 00000000, multipoint",
        "20440318 00000001 00000000, authenticated",
        "20400318 00000000 00000000, no discriminator",
        "20c00318 00000001 00000000, up without knowing ours"
    })
    void malformedPacketsAreDiscarded(String start, String why) {
        byte[] packet = HexFormat.of().parseHex(start.replace(" ", "") + "000f4240000f424000000000");

        assertThat(BfdPacket.read(ByteBuffer.wrap(packet))).as(why).isNull();
    }
}
