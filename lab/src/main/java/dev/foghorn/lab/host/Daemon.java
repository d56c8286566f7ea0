package dev.foghorn.lab.host;

import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.Shell;
import dev.foghorn.lab.support.TextFiles;
import dev.foghorn.lab.support.Unchecked;
import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A long-running program on a host, which can be stopped, paused and started again. */
public class Daemon {
    private static final int SECONDS_TO_EXIT = 30;

    private final Host host;
    private final String name;
    private final List<String> command;
    private @Nullable Process process;

    public Daemon(Host host, String name, List<String> command) {
        this.host = host;
        this.name = host.name() + "-" + name;
        this.command = List.copyOf(command);
    }

    public final void start() {
        if (isRunning()) {
            throw new IllegalStateException(this + " is running already");
        }
        var words = new ArrayList<>(host.namespace().nsenter());
        words.addAll(command);
        words.addAll(extraArguments());
        var builder = new ProcessBuilder(words)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(logFile().toFile()))
                .redirectErrorStream(true);
        // The machine's own proxy settings, kubeconfig and the like mean nothing in here.
        builder.environment().keySet().retainAll(List.of("PATH", "LANG", "LC_ALL", "JAVA_HOME", "FOGHORN_JAVA_OPTS"));
        builder.environment().putAll(environment());
        process = Unchecked.get(builder::start);
    }

    /** Sends SIGTERM, and waits for the exit. */
    public final void stop() {
        end("TERM");
    }

    /** Sends SIGKILL, and waits for the exit. */
    public final void kill() {
        end("KILL");
    }

    /** Kills it for good: no repair will start it again. */
    public final void discard() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    public final void pause() {
        signal("STOP");
    }

    public final void resume() {
        signal("CONT");
    }

    public final boolean isRunning() {
        return process != null && process.isAlive();
    }

    public final long pid() {
        return started().pid();
    }

    /** Standard output and standard error together, since the test began. */
    public final List<String> log() {
        return TextFiles.wholeLines(logFile());
    }

    /** Waits for the condition, but gives up at once, with the log, if the program exits. */
    public final void await(String what, BooleanSupplier condition) {
        Await.until(this + " " + what, () -> {
            if (!isRunning()) {
                throw new IllegalStateException("%s exited with status %d:\n%s"
                        .formatted(this, started().exitValue(), String.join("\n", log())));
            }
            return condition.getAsBoolean();
        });
    }

    public final Host host() {
        return host;
    }

    protected List<String> extraArguments() {
        return List.of();
    }

    protected Map<String, String> environment() {
        return Map.of();
    }

    /** Undoes any signal. */
    protected void repair() {
        if (isRunning()) {
            send("CONT");
        } else {
            start();
        }
    }

    private void end(String signal) {
        if (isRunning()) {
            signal(signal);
            if (!Unchecked.get(() -> started().waitFor(SECONDS_TO_EXIT, TimeUnit.SECONDS))) {
                throw new AssertionError("%s still runs %d s after SIG%s".formatted(this, SECONDS_TO_EXIT, signal));
            }
        }
    }

    private void signal(String signal) {
        host.repairs().add(this::repair);
        send(signal);
    }

    private void send(String signal) {
        Shell.run("kill -%s %d".formatted(signal, pid()));
    }

    private Process started() {
        if (process == null) {
            throw new IllegalStateException(this + " was never started");
        }
        return process;
    }

    private Path logFile() {
        return Sandbox.LOGS.resolve(name + ".log");
    }

    @Override
    public final String toString() {
        return name;
    }
}
