package dev.foghorn.lab.layer2;

import static dev.foghorn.lab.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.lab.cluster.Service;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A mistake in the configuration does no more harm than it must, and says what it is. */
class Layer2MistakesIT extends Layer2Scenario {
    @Test // MetalLB #2949, #608, #2245: one faulty object froze all configuration, and the flag stuck after the mend.
    void faultyObjectsAreSetAsideAloneEvenFromAColdStart() {
        lab.stopFoghorn();
        lab.layer2();
        lab.pool("typo", "10.1.2.1-10.1.2.300");
        lab.advertise("clumsy", "nodeSelectors: [{matchExpressions: [{key: role, operator: Within, values: [a]}]}]");
        Service web = web().expose();
        lab.startFoghorn();

        assertServedBy(first, web);
        eventually(() -> assertThat(errorSummaries().toString())
                .contains("typo", "spec.addresses", "clumsy", "spec.nodeSelectors"));

        lab.pool("added-later", "10.1.3.1/32");
        Service wiki = lab.service("wiki").requesting("10.1.3.1").expose();
        assertServedBy(lab.ranking(wiki.address()).getFirst(), wiki);

        lab.pool("typo", "10.1.2.1-10.1.2.30");
        lab.cluster().delete("L2Advertisement", "clumsy");
        eventually(() -> assertThat(lab.cluster().list("ConfigurationState"))
                .extracting(state -> state.<String>get("status", "result"))
                .containsExactly("Valid", "Valid", "Valid", "Valid"));
    }

    @Test // MetalLB #2274: kubeadm and Talos put this label on control planes, and nothing said so.
    void whenEveryNodeIsExcludedTheServiceNamesTheLabelAndTheOverride() {
        lab.nodes().forEach(node -> node.label(EXCLUDE_LABEL, ""));
        lab.layer2();
        Service web = web().expose();

        eventually(() -> assertThat(web.warnings())
                .anySatisfy(warning -> assertThat(warning).contains(EXCLUDE_LABEL, "--ignore-exclude-lb")));
        assertNotAnnounced(web);

        lab.stopFoghorn();
        lab.nodes().forEach(node -> node.speaker().useFlags("--ignore-exclude-lb"));
        lab.startFoghorn();
        assertServedBy(first, web);
    }

    @Test
    void aServiceWithNoAdvertisementSaysSo() {
        lab.lanPool();
        Service web = web().expose();

        eventually(() -> assertThat(web.warnings())
                .anySatisfy(warning -> assertThat(warning).contains("L2Advertisement", "lan")));
        assertNotAnnounced(web);

        lab.advertise("lan", "{}");
        assertServedBy(first, web);
    }

    private List<String> errorSummaries() {
        return lab.cluster().list("ConfigurationState").stream()
                .map(state -> state.<String>get("status", "errorSummary"))
                .toList();
    }
}
