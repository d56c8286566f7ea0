package dev.foghorn.kube;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConfigurationStateTest {
    @Test
    void aLongNodeNameIsCutToAValidLabel() {
        String stem = "n".repeat(62);

        var subject = ConfigurationState.Subject.speaker(stem + ".example.com");

        assertThat(subject.labels()).containsEntry("metallb.io/node-name", stem);
        assertThat(subject.name()).isEqualTo("speaker-" + stem + ".example.com");
    }
}
