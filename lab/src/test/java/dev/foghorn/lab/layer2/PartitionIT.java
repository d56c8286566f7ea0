package dev.foghorn.lab.layer2;

import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Fault;
import dev.foghorn.lab.support.Await;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Speakers that cannot hear each other. */
class PartitionIT extends FailoverScenario {
    @ParameterizedTest
    @ValueSource(ints = {100, 6000})
    void afterACutThereIsOneHolderWhichClientsFollowAndBystandersNeverNotice(int millis) {
        serve();
        cutAndHeal(third, Duration.ofMillis(millis));
    }

    @Test
    void theSameOnTwoNodes() {
        serve();
        third.powerOff();
        cutAndHeal(second, Duration.ofSeconds(3));
    }

    /** Cuts off a node that holds an address of its own, while the Service on the first node looks on. */
    private void cutAndHeal(Node victim, Duration cut) {
        IpAddress address = IntStream.range(10, 99)
                .mapToObj(i -> IpAddress.of("10.1.1." + i))
                .filter(each -> lab.ranking(each).getFirst() == victim)
                .findFirst()
                .orElseThrow();
        Service own = lab.service("own").requesting(address.toString()).expose();
        assertServedBy(victim, own);

        assertUndisturbed(first, () -> {
            victim.cut();
            Await.sleep(cut);
            victim.reconnect();
            Await.sleep(Duration.ofSeconds(3));
        });

        Node holder = lab.holder(address);
        assertThat(lab.client().cachedMac(address)).contains(holder.mac());
        assertStaysWith(holder, own);
    }

    @ParameterizedTest // MetalLB #589, #584: with the gossip port blocked, two MACs answered, and healing did not mend
    // it.
    @ValueSource(strings = {"udp dport 7946", "ip saddr 10.1.0.11-10.1.0.13 ip daddr 10.1.0.11-10.1.0.13"})
    void aFirewallBetweenTheSpeakersMovesNothingAndIsNamed(String blocked) {
        serve();

        assertUndisturbed(first, () -> {
            List<Fault> walls =
                    lab.nodes().stream().map(node -> node.dropIncoming(blocked)).toList();
            eventually(() -> assertThat(nodeWarnings()).anyMatch(warning -> warning.contains("UDP port 7946")));
            throughout(
                    Duration.ofSeconds(4), () -> assertThat(web.reportedNodes()).containsExactly(first.name()));
            walls.forEach(Fault::heal);
            assertStaysWith(first, web);
        });
    }

    @Test
    void speakersThatNeverHeardEachOtherSettleOnOneHolderAndStillFailOver() {
        lab.stopFoghorn();
        lab.nodes().forEach(node -> node.dropIncoming("udp dport 7946"));
        lab.startFoghorn();
        lab.layer2();
        web = web().expose();
        eventually(() -> assertThat(nodeWarnings()).anyMatch(warning -> warning.contains("UDP port 7946")));
        Node holder = lab.holder(V4);
        assertServedBy(holder, web);
        assertUndisturbed(holder, () -> assertStaysWith(holder, web));

        holder.powerOff();

        eventually(() -> assertThat(lab.holder(V4)).isNotEqualTo(holder));
        eventually(() ->
                assertThat(web.reportedNodes()).containsExactly(lab.holder(V4).name()));
    }
}
