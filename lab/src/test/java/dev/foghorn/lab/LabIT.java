package dev.foghorn.lab;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.lab.probe.Question.whoHas;
import static dev.foghorn.lab.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.demo.Demo;
import dev.foghorn.lab.host.Fault;
import dev.foghorn.lab.probe.Claim;
import dev.foghorn.lab.probe.Connections;
import dev.foghorn.lab.probe.GapMeter;
import dev.foghorn.lab.probe.Page;
import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.Shell;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks the lab's instruments against the kernel, so that what they say of Foghorn can be believed. */
class LabIT extends Scenario {
    @ParameterizedTest
    @EnumSource
    void theKernelUnderstandsOurQuestionsAndWeItsAnswers(Family family) {
        Node n1 = lab.node("n1");

        eventually(() -> assertThat(lab.observer().ask(whoHas(n1.address(family))))
                .extracting(Claim::ethernetSource)
                .containsExactly(n1.mac()));
        assertThat(lab.holder(n1.address(family))).isEqualTo(n1);
    }

    @Test
    void theInstrumentsSeeAnOutage() {
        Node n2 = lab.node("n2");
        IpAddress address = n2.address(IPV4);
        lab.service("web").expose().patch("{\"spec\": {\"externalIPs\": [\"%s\"]}}".formatted(address));
        assertThat(lab.client().fetch(address)).isEqualTo(new Page("backend", "n2"));

        try (GapMeter meter = lab.client().meter(address);
                Connections connections = lab.client().connect(address, 3)) {
            Fault fault = n2.dropFrames("eth0", "meta l4proto udp udp dport 80");
            Await.sleep(Duration.ofMillis(600));
            fault.heal();
            assertThat(meter.longestGap()).isGreaterThan(Duration.ofMillis(500));
            assertThat(connections.broken()).isZero();

            n2.powerOff();
            assertThat(lab.observer().whoHas(address)).isEmpty();
            n2.powerOn();
            lab.client().fetch(address);
            assertThat(connections.broken()).isEqualTo(3);
        }
    }

    @Test
    void aLabRefusesToStartWithoutNamespacesOfItsOwn() {
        String demo = "%s/bin/java -XX:-UsePerfData -cp '%s' %s"
                .formatted(
                        System.getProperty("java.home"), System.getProperty("java.class.path"), Demo.class.getName());

        assertThatThrownBy(() -> Shell.run("unshare --net --mount " + demo))
                .hasMessageContaining("runs only in new namespaces");
    }
}
