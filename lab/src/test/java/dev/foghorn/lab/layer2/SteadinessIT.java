package dev.foghorn.lab.layer2;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.lab.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.host.Fault;
import dev.foghorn.lab.probe.Client;
import dev.foghorn.lab.probe.Listener;
import dev.foghorn.lab.probe.Question;
import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.Deadline;
import dev.foghorn.lab.support.Unchecked;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What must not move an address. */
class SteadinessIT extends FailoverScenario {
    private static final int LIVENESS_PORT = 7946;

    @Test // MetalLB #704, #800: a node that returned or flapped took its addresses back, and reset every stream.
    void aNodeThatReturnsOrFlapsTakesNothingBack() {
        serve();
        assertClientsFollow(second, first::powerOff);

        assertUndisturbed(second, () -> {
            first.powerOn();
            assertStaysWith(second, web);
            first.powerOff();
            first.powerOn();
            assertStaysWith(second, web);
        });
    }

    @Test
    void aNodeThatJoinsTakesNothingUnlessItIsPreferredAndThenWithNoGap() {
        lab.stopFoghorn();
        first.powerOff();
        Stream.of(lab.controller(), second.speaker(), third.speaker()).forEach(Daemon::start);
        lab.layer2();
        web = web().expose();
        assertServedBy(second, web);
        assertUndisturbed(second, () -> {
            first.powerOn();
            assertStaysWith(second, web);
        });

        // With its successor stalled, the holder must go on answering however long that takes.
        first.speaker().pause();
        lab.advertise("lan", "preferredNodeSelectors: [{weight: 1, preference: %s}]".formatted(only(first)));
        assertStaysWith(second, web);
        assertClientsFollow(first, first.speaker()::resume);
    }

    @Test // MetalLB #1147, #1348: restarting the speakers took addresses down for minutes.
    void aRolloutBreaksNoConnectionAndLeavesNoQuestionUnanswered() {
        serve();

        assertUndisturbed(
                first,
                () -> lab.nodes().forEach(node -> {
                    node.speaker().stop();
                    node.speaker().replacePodObject();
                    assertAnsweredFor(first, node == first ? second : first);
                    node.speaker().start();
                    node.speaker().awaitReady();
                    assertAnsweredFor(first, first);
                }));
    }

    @Test
    void twoSpeakersOfThreeMayBeStoppedAtOnce() {
        serve();

        assertUndisturbed(first, () -> {
            first.speaker().stop();
            second.speaker().stop();
            assertAnsweredFor(first, third);
            lab.startFoghorn();
        });
    }

    @Test
    void aSpeakerThatHangsOrCrashesHasAStandInForAsLongAsItsProxyIsWell() {
        serve();

        assertUndisturbed(first, () -> {
            first.speaker().pause();
            assertAnsweredFor(first, second);
            first.speaker().kill();
            Await.sleep(Duration.ofSeconds(7));
            assertAnsweredFor(first, second);
            lab.client().forgetNeighbors();
            BOTH.forEach(
                    address -> assertThat(lab.client().fetch(address).node()).isEqualTo(first.name()));
            assertThat(lab.lan().run("bridge fdb show br lan"))
                    .contains(first.mac() + " dev " + first.eth0().port());
            lab.startFoghorn();
        });
    }

    @Test
    void busyCpusLossAndFreezesMoveNothing() {
        serve();
        List<Fault> losses = lab.nodes().stream()
                .map(node -> node.dropFrames("eth0", "numgen random mod 100 < 5"))
                .toList();
        List<Daemon> burners = IntStream.range(0, 2 * Runtime.getRuntime().availableProcessors())
                .mapToObj(i -> new Daemon(
                        lab.backend(), "burner" + i, List.of("timeout", "10", "sh", "-c", "while :; do :; done")))
                .toList();

        assertUndisturbed(first, () -> {
            burners.forEach(Daemon::start);
            for (int round = 0; burners.stream().anyMatch(Daemon::isRunning); round++) {
                Daemon frozen = (round % 3 == 2 ? second : first).speaker();
                frozen.pause();
                Await.sleep(Duration.ofMillis(400));
                frozen.resume();
                Await.sleep(Duration.ofMillis(400));
            }
            losses.forEach(Fault::heal);
        });
    }

    @Test
    void aNodeWithTheRelaxedDetectionTimeMayBePausedWhole() {
        first.speaker().useFlags("--ml-wan-config");
        first.speaker().restart();
        serve();

        assertUndisturbed(first, () -> {
            first.speaker().pause();
            first.cut();
            Await.sleep(Duration.ofMillis(500));
            first.reconnect();
            first.speaker().resume();
            assertStaysWith(first, web);
        });
        assertClientsFollow(second, first::powerOff);
    }

    @Test
    void theKeyIsRotatedNodeByNodeWithNoFailover() {
        serve();

        assertUndisturbed(
                first,
                () -> lab.nodes().forEach(node -> {
                    node.speaker().useSecretKey("the next key");
                    eventually(
                            () -> assertThat(node.speaker().log()).anyMatch(line -> line.contains("key has changed")));
                }));
        third.speaker().restart();

        assertClientsFollow(second, first::powerOff);
        assertThat(lab.foghorn())
                .allSatisfy(pod -> assertThat(pod.log()).noneMatch(line -> line.contains("Ignored packets")));
    }

    @Test
    void forgedReplayedAndMalformedPacketsAreCountedAndChangeNothing() throws Exception {
        serve();
        second.speaker().stop();
        var port = new InetSocketAddress(
                InetAddress.getByAddress(second.address(IPV4).toBytes()), LIVENESS_PORT);
        var recorded = new DatagramPacket(new byte[2048], 2048);
        try (var tap = second.open(() -> new DatagramSocket(port))) {
            tap.setSoTimeout(30_000);
            tap.receive(recorded);
        }
        lab.startFoghorn();
        byte[] genuine = Arrays.copyOf(recorded.getData(), recorded.getLength());
        byte[] forged = genuine.clone();
        forged[1] ^= 0x40;

        try (var socket = lab.client().open(DatagramSocket::new)) {
            assertUndisturbed(first, () -> {
                for (byte[] packet : List.of(genuine, genuine, genuine, forged, forged, new byte[7])) {
                    Unchecked.run(() -> socket.send(new DatagramPacket(packet, packet.length, port)));
                }
                eventually(() -> assertThat(second.speaker().log())
                        .anySatisfy(line -> assertThat(line)
                                .containsPattern("\"replayed\":\"?3")
                                .containsPattern("\"forged\":\"?2")
                                .containsPattern("\"malformed\":\"?1")));
            });
        }
    }

    @Test
    void aFloodOfQuestionsDoesNotStarveTheHeartbeats() {
        serveWith("--log-level=debug");
        Client flooder = lab.addClient("flooder", lab.lan());

        assertUndisturbed(first, () -> {
            try (Listener arp = flooder.listenFor(V4);
                    Listener ndp = flooder.listenFor(V6)) {
                for (var end = Deadline.after(Duration.ofSeconds(4)); !end.hasPassed(); ) {
                    arp.send(Question.whoHas(V4));
                    ndp.send(Question.whoHas(V6));
                }
            }
        });
        assertThat(second.speaker().log()).noneMatch(line -> line.contains("silent") || line.contains("is gone"));
    }

    /** Questions to everyone get one answer, which names the holder and comes from the given speaker. */
    private void assertAnsweredFor(Node holder, Node speaker) {
        for (IpAddress address : BOTH) {
            eventually(() -> assertThat(lab.observer().ask(Question.whoHas(address)))
                    .singleElement()
                    .satisfies(answer -> {
                        assertThat(answer.mac()).isEqualTo(holder.mac());
                        assertThat(answer.ethernetSource()).isEqualTo(speaker.mac());
                    }));
        }
    }
}
