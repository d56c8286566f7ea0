package dev.foghorn.lab.layer2;

import static dev.foghorn.lab.probe.Question.whoHas;
import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.lab.cluster.FoghornPod;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.probe.Claim;
import dev.foghorn.lab.probe.Connections;
import dev.foghorn.lab.support.TextFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** What a kubelet and a log collector see of the two processes. */
class ProcessesIT extends Layer2Scenario {
    @Test
    void aProcessIsReadyOnlyOnceItWorks() {
        lab.layer2();
        assertServedBy(first, web().expose());
        lab.stopFoghorn();
        lab.controlPlane().apiServer().pause();

        lab.foghorn().forEach(FoghornPod::start);
        eventually(() -> assertThat(lab.foghorn())
                .allSatisfy(pod -> assertThat(pod.healthStatus("/healthz")).hasValue(200)));
        throughout(A_WHILE.multipliedBy(2), () -> assertThat(lab.foghorn()).noneMatch(FoghornPod::isReady));

        lab.controlPlane().apiServer().resume();
        first.speaker().awaitReady();
        assertThat(lab.observer().askPatiently(whoHas(V4)))
                .extracting(Claim::ethernetSource)
                .contains(first.mac());
    }

    @Test
    void everyLineOfOutputIsJsonFromStartToStop() {
        lab.stopFoghorn();
        lab.startFoghorn();
        lab.layer2();
        assertServedBy(first, web().expose());
        lab.stopFoghorn();

        assertThat(lab.foghorn())
                .allSatisfy(pod -> assertThat(pod.log())
                        .isNotEmpty()
                        .allSatisfy(line -> assertThat(
                                        JsonMapper.shared().readTree(line).propertyNames())
                                .contains("level", "msg")));
    }

    @Test
    void theSpeakerHoldsNetRawAloneAndTheControllerNothing() {
        assertThat(kernelStatusOf(first.speaker())).contains("CapPrm:\t0000000000002000");
        assertThat(kernelStatusOf(lab.controller())).contains("CapPrm:\t0000000000000000");
    }

    @Test
    void restartsOfTheControllerAndTheApiServerDisturbNothing() {
        lab.layer2();
        Service web = web().expose();
        assertServedBy(first, web);

        try (Connections connections = lab.client().connect(V4, 5)) {
            lab.controller().restart();
            lab.controlPlane().restartApiServer();

            Service wiki = lab.service("wiki").expose();
            assertServedBy(lab.ranking(wiki.address()).getFirst(), wiki);
            assertThat(web.ingress()).isEqualTo(BOTH);
            assertThat(connections.broken()).isZero();
        }
    }

    private static String kernelStatusOf(FoghornPod pod) {
        return TextFiles.read(Path.of("/proc/%d/status".formatted(pod.pid())));
    }
}
