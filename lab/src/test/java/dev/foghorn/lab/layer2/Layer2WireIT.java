package dev.foghorn.lab.layer2;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.lab.probe.Claim.Operation.REPLY;
import static dev.foghorn.lab.probe.Claim.Operation.REQUEST;
import static dev.foghorn.lab.probe.Question.whoHas;
import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.probe.Claim;
import dev.foghorn.lab.probe.Listener;
import dev.foghorn.lab.probe.Question;
import dev.foghorn.lab.support.Await;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The frames themselves, field by field. */
class Layer2WireIT extends Layer2Scenario {
    private static final String SOLICITED_NODE_GROUP = "ff02::1:ff01:7";

    /** Longer than the wait between two rounds of announcements. */
    private static final Duration LULL = Duration.ofMillis(2500);

    @BeforeEach
    void configure() {
        lab.layer2();
    }

    @Test
    void arpIsAnsweredWhenBroadcastOrSentToTheHolder() {
        assertServedBy(first, web().expose());

        assertAnswer(whoHas(V4), arpReply(lab.observer().address(IPV4)));
        assertAnswer(whoHas(V4).sentTo(first.mac()), arpReply(lab.observer().address(IPV4)));
        assertAnswer(whoHas(V4).asProbe(), arpReply(IpAddress.unspecified(IPV4)));
    }

    @Test
    void ndpIsAnsweredWhenMulticastOrSentToTheHolder() {
        assertServedBy(first, web().expose());
        var solicited = new Claim.NeighborAdvertisement(
                first.mac(),
                lab.observer().mac(),
                linkLocalOf(first),
                lab.observer().address(IPV6),
                /* router= */ false,
                /* solicited= */ true,
                /* override= */ false,
                V6,
                first.mac());

        assertAnswer(whoHas(V6), solicited);
        assertAnswer(whoHas(V6).sentTo(first.mac()), solicited);
        assertAnswer(whoHas(V6).sentTo(first.mac()).withoutLinkLayerOption(), solicited);
    }

    @Test
    void questionsThatAreNotTheHoldersGoUnanswered() {
        assertServedBy(first, web().expose());
        // The switch knows no such MAC, so it floods the frame to the holder too.
        Mac stranger = Mac.of("02:00:00:00:ee:ee");

        assertThat(List.of(
                        whoHas(IpAddress.of("10.1.1.8")),
                        whoHas(IpAddress.of("2001:db8:1::1:8")),
                        whoHas(V4).sentTo(second.mac()),
                        whoHas(V4).sentTo(stranger),
                        whoHas(V6).asProbe()))
                .allSatisfy(question -> assertThat(lab.observer().ask(question)).isEmpty());
    }

    @Test
    void theHolderJoinsTheSolicitedNodeGroupButNeverConfiguresTheAddress() {
        Service web = web().expose();
        assertServedBy(first, web);

        assertThat(first.run("ip address")).doesNotContain(V4.toString(), V6.toString());
        assertThat(first.run("ip -6 maddress show dev eth0")).contains(SOLICITED_NODE_GROUP);

        web.delete();
        eventually(() -> assertThat(first.run("ip -6 maddress show dev eth0")).doesNotContain(SOLICITED_NODE_GROUP));
    }

    @Test
    void aNewAddressIsAnnouncedForAFewRoundsAndThenNoMore() {
        var request = new Claim.Arp(first.mac(), Mac.BROADCAST, REQUEST, first.mac(), V4, Mac.BROADCAST, V4);
        var reply = new Claim.Arp(first.mac(), Mac.BROADCAST, REPLY, first.mac(), V4, Mac.BROADCAST, V4);
        var unsolicited = new Claim.NeighborAdvertisement(
                first.mac(),
                Mac.of("33:33:00:00:00:01"),
                linkLocalOf(first),
                IpAddress.of("ff02::1"),
                /* router= */ false,
                /* solicited= */ false,
                /* override= */ true,
                V6,
                first.mac());

        try (Listener arp = lab.observer().listenFor(V4);
                Listener ndp = lab.observer().listenFor(V6)) {
            Service web = web().expose();
            eventually(() -> assertThat(arp.announcements()).startsWith(request, reply, request, reply));
            eventually(() -> assertThat(ndp.announcements()).startsWith(unsolicited, unsolicited));
            Await.until("the announcements end", () -> {
                int heard = arp.announcements().size();
                Await.sleep(LULL);
                return arp.announcements().size() == heard;
            });
            List<Claim> arpRounds = arp.announcements();
            List<Claim> ndpRounds = ndp.announcements();
            assertThat(arpRounds).containsOnly(request, reply);
            assertThat(ndpRounds).containsOnly(unsolicited);

            // Neither a harmless edit nor the release is worth a broadcast.
            List<Runnable> changes = List.of(() -> web.moveEndpointsTo(third), web::delete);
            for (Runnable change : changes) {
                change.run();
                throughout(A_WHILE, () -> {
                    assertThat(arp.announcements()).isEqualTo(arpRounds);
                    assertThat(ndp.announcements()).isEqualTo(ndpRounds);
                });
            }
        }
    }

    private void assertAnswer(Question question, Claim expected) {
        eventually(() ->
                assertThat(lab.observer().ask(question)).as("%s", question).containsExactly(expected));
    }

    private Claim arpReply(IpAddress asker) {
        Mac observer = lab.observer().mac();
        return new Claim.Arp(first.mac(), observer, REPLY, first.mac(), V4, observer, asker);
    }

    private static IpAddress linkLocalOf(Node node) {
        String line = node.run("ip -6 -oneline address show dev eth0 scope link");
        return IpAddress.of(line.substring(line.indexOf("fe80:"), line.indexOf('/')));
    }
}
