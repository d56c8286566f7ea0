package dev.foghorn.lab.host;

import dev.foghorn.lab.support.Shell;
import dev.foghorn.lab.support.TextFiles;
import dev.foghorn.lab.support.Unchecked;
import java.net.NetworkInterface;
import java.nio.file.Path;

/** The private namespaces that {@code lab/bin/java} started this JVM in, and the folders that vanish with them. */
public final class Sandbox {
    public static final Path FILES = Path.of("/run/lab");
    public static final Path LOGS = FILES.resolve("logs");

    private Sandbox() {}

    /** The checkout under test. */
    public static Path project() {
        return Path.of(System.getProperty("lab.project"));
    }

    /** How a process outside the sandbox reaches a path inside it. */
    public static Path fromOutside(Path inside) {
        return Path.of("/proc", System.getProperty("lab.outerPid"), "root", inside.toString());
    }

    /** Makes {@code /run} empty, and {@code /etc} a private copy. A JVM does this once. */
    static void enter() {
        if (!isIsolated()) {
            throw new IllegalStateException("The lab changes links and mounts, so it runs only in new namespaces of"
                    + " its own, one lab to a JVM. Start it with scripts/test, scripts/demo or lab/bin/java.");
        }
        Shell.run("""
                mount -t tmpfs -o mode=755 lab /run
                mkdir -p /run/netns /run/etc/upper /run/etc/work %s
                mount -t overlay -o lowerdir=/etc,upperdir=/run/etc/upper,workdir=/run/etc/work lab /etc
                rm -rf /etc/metallb
                """.formatted(LOGS));
    }

    /** Daemons append, so they carry on at the start of the emptied files. */
    public static void emptyLogs() {
        TextFiles.in(LOGS).forEach(log -> TextFiles.write(log, ""));
    }

    /** Copies the logs to a new folder that outlives the sandbox. */
    public static Path keepLogs(String name) {
        return Path.of(Shell.run("""
                        kept=$(mktemp -d -t foghorn-%s.XXXX)
                        cp %s/* "$kept"
                        chmod -R a+rX "$kept"
                        echo "$kept"
                        """.formatted(name, LOGS)).strip());
    }

    private static boolean isIsolated() {
        return ProcessHandle.current().pid() == 1
                && System.getProperty("lab.outerPid") != null
                && Unchecked.get(() -> NetworkInterface.networkInterfaces()
                        .allMatch(link -> Unchecked.get(() -> link.isLoopback() || !link.isUp())));
    }
}
