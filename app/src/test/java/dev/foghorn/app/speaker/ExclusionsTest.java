package dev.foghorn.app.speaker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExclusionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "announcedInterfacesToExclude:\n- ^lo$\n- veth\n",
                "\uFEFF# from Windows\r\nannouncedInterfacesToExclude:\r\n  - '^lo$ '\r\n  - veth",
                "{\"announcedInterfacesToExclude\": [\"^lo$\", \"veth\"]}",
                "announcedInterfacesToExclude: [^lo$]\n---\nannouncedInterfacesToExclude: [veth]\n---\n",
                "announcedInterfacesToExclude: ['^[[:lower:]]{2}$', 'veth[[:xdigit:]_]']"
            })
    void patternsMatchAnywhereInANameHoweverTheFileWasSaved(String content) throws IOException {
        assertThat(excludedBy(read(content))).containsExactly("lo", "myveth1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# none\n", "{}", "announcedInterfacesToExclude:\n"})
    void anEmptyFileExcludesNothing(String content) throws IOException {
        assertThat(excludedBy(read(content))).isEmpty();
    }

    @Test
    void aMissingFileExcludesNothing() {
        assertThat(excludedBy(Exclusions.read(folder.resolve("absent.yaml")))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            announcedInterfaceToExclude: [lo]              | no field announcedInterfacesToExclude
            announcedInterfacesToExclude: lo               | is not a list
            announcedInterfacesToExclude: [lo, ""]         | announcedInterfacesToExclude[1] is empty
            announcedInterfacesToExclude: ["*eth"]         | announcedInterfacesToExclude[0] is "*eth"
            announcedInterfacesToExclude: ["[[:digt:]]"]   | announcedInterfacesToExclude[0] is "[[:digt:]]"
            announcedInterfacesToExclude: [lo              | line 1
            """)
    void aFaultyFileIsRefusedInOneLineThatNamesTheFault(String content, String fault) {
        assertThatThrownBy(() -> read(content))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContainingAll("excludel2.yaml", fault)
                .hasMessageNotContaining("\n");
    }

    private Exclusions read(String content) throws IOException {
        return Exclusions.read(Files.writeString(folder.resolve("excludel2.yaml"), content));
    }

    private static List<String> excludedBy(Exclusions exclusions) {
        return Stream.of("lo", "wlo1", "eth0", "myveth1")
                .filter(exclusions::exclude)
                .toList();
    }
}
