package dev.foghorn.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.app.log.LogLevel;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.ParseResult;

class MainTest {
    @Test
    void takesFlagsAsGoDoes() {
        ParseResult controller = Main.commandLine()
                .parseArgs(Main.withTwoDashes(
                        "controller",
                        "-lb-class",
                        "a",
                        "-namespace=b",
                        "--log-level",
                        "warn",
                        "--port=7472",
                        "--tls-min-version=VersionTLS12",
                        "-disable-cert-rotation",
                        "--webhook-http2=false",
                        "--log-level=debug"))
                .subcommand();

        assertThat(controller.matchedOptionValue("--lb-class", "")).isEqualTo("a");
        assertThat(controller.matchedOptionValue("--namespace", "")).isEqualTo("b");
        assertThat(controller.matchedOptionValue("--log-level", LogLevel.NONE)).isEqualTo(LogLevel.DEBUG);
        assertThat(controller.matchedOptionValue("--webhook-http2", true)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "'', subcommand",
        "controler, controler",
        "controller --log-level=loud, loud",
        "controller --health-probe-port=70000, 65535",
        "controller --webhook-mode=onlywebhook, no webhook"
    })
    void misuseGetsOneLine(String arguments, String hint) {
        var err = new StringWriter();

        int status = Main.commandLine()
                .setErr(new PrintWriter(err, true))
                .execute(arguments.isEmpty() ? new String[0] : arguments.split(" "));

        assertThat(status).isEqualTo(2);
        assertThat(err.toString()).hasLineCount(1).contains(hint, "--help");
    }
}
