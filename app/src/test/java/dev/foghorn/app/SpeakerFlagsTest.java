package dev.foghorn.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpeakerFlagsTest {
    /** The probe port is checked after the speaker's own flags, so a bad one keeps every case from starting. */
    private static final String COMMAND =
            "speaker --health-probe-port=70000 --node-name=n1 --ml-labels=app=metallb --ml-bindaddr=127.0.0.1 ";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--detection-time=12ms",
                "--detection-time=1m",
                "--announce-interval=0",
                "--announce-interval=1m30s",
                "--ml-bindaddr=::1 --ml-bindport=65535",
                "-ml-wan-config -ignore-exclude-lb=true",
                "--host=127.0.0.1 --frrk8s-namespace=frr --frrk8s-secret-passthrough"
            })
    void soundFlagsPass(String flags) {
        assertThat(complaintAbout(flags)).contains("--health-probe-port must be");
    }

    @ParameterizedTest
    @CsvSource({
        "--node-name=, METALLB_NODE_NAME",
        "--node-name=$(NODE), METALLB_NODE_NAME",
        "--ml-bindaddr=n1.lan, not an IP address",
        "--ml-bindport=0, from 1 to 65535",
        "--ml-bindport=65536, from 1 to 65535",
        "--ml-bindport=udp, from 1 to 65535",
        "--detection-time=75, a number and a unit",
        "--detection-time=11ms, from 12ms to 60s",
        "--detection-time=61s, from 12ms to 60s",
        "--announce-interval=999ms, at least 1s"
    })
    void aFaultyFlagGetsOneLineWithTheMend(String flag, String mend) {
        assertThat(complaintAbout(flag)).hasLineCount(1).contains(flag.substring(0, flag.indexOf('=')), mend);
    }

    private static String complaintAbout(String flags) {
        var err = new StringWriter();
        int status = Main.commandLine()
                .setErr(new PrintWriter(err, true))
                .execute(Main.withTwoDashes((COMMAND + flags).split(" ", -1)));
        assertThat(status).isEqualTo(2);
        return err.toString();
    }
}
