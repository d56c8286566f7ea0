package dev.foghorn.lab.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** Runs shell scripts that must succeed. */
public final class Shell {
    private Shell() {}

    /** Returns what the script printed. */
    public static String run(String script) {
        return run(List.of(), script);
    }

    /** The same, behind a command such as {@code nsenter}. */
    public static String run(List<String> wrapper, String script) {
        var command = new ArrayList<>(wrapper);
        command.addAll(List.of("sh", "-ec", script));
        return Unchecked.get(() -> {
            Process shell =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            shell.getOutputStream().close();
            String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
            if (shell.waitFor() != 0) {
                throw new IllegalStateException("%s failed: %s".formatted(command, output.strip()));
            }
            return output;
        });
    }
}
