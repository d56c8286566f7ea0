package dev.foghorn.app.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.kube.Json;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.Logger;

@Timeout(30)
class JsonLoggerTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @Test
    void whatUsersTypedStaysTextWithinOneLine() {
        LineWriter writer = LineWriter.start(new PrintStream(out));
        Logger log = new JsonLogger("dev.foghorn.Example", () -> LogLevel.INFO, writer);
        String typed = "a\"b\n{\"level\":\"error\"} {}";

        log.atWarn().addKeyValue("pool", typed).log("Saw {}", typed);
        log.debug("too quiet");
        new JsonLogger("io.example.Library", () -> LogLevel.ALL, writer).info("a library's chatter");

        assertThat(linesOf(writer)).singleElement().satisfies(line -> {
            assertThat(line.text("level")).isEqualTo("warn");
            assertThat(line.text("msg")).isEqualTo("Saw " + typed);
            assertThat(line.text("pool")).isEqualTo(typed);
        });
    }

    @Test
    void aStalledOutputCostsLinesButNeverHoldsUpTheCaller() {
        var flowing = new CompletableFuture<Void>();
        LineWriter writer = LineWriter.start(new PrintStream(out) {
            @Override
            public void flush() {
                flowing.join();
            }
        });
        Logger log = new JsonLogger("dev.foghorn.Example", () -> LogLevel.INFO, writer);

        IntStream.range(0, LineWriter.BACKLOG + 7).forEach(i -> log.info("line {}", i));
        flowing.complete(null);

        assertThat(linesOf(writer))
                .hasSize(LineWriter.BACKLOG + 1)
                .anyMatch(line -> line.text("msg").startsWith("Dropped 7 log lines"));
    }

    private List<Json> linesOf(LineWriter writer) {
        assertThat(writer.flush(Duration.ofSeconds(20))).isTrue();
        return out.toString(UTF_8).lines().map(Json::parse).toList();
    }
}
