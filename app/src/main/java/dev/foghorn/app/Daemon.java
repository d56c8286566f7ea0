package dev.foghorn.app;

import dev.foghorn.app.log.JsonLog;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.kube.ConfigurationState;
import dev.foghorn.kube.Events;
import dev.foghorn.kube.WriteQueue;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A long-running Foghorn process: its link to the cluster, its probes, and the two ways in which it ends. */
public final class Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    private final String role;
    private final ApiServer api;
    private final String namespace;
    private final Optional<String> podName;
    private final WriteQueue writes;
    private final Events events;
    private final int healthProbePort;

    Daemon(String role, ApiServer api, String namespace, Optional<String> podName, int healthProbePort) {
        // A process that has lost a thread would stay up and do nothing. Ending it lets the kubelet start a sound one.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            try {
                LOG.error("Thread {} died; exiting", thread.getName(), failure);
            } finally {
                exit(1);
            }
        });
        this.role = role;
        this.api = api;
        this.namespace = namespace;
        this.podName = podName;
        this.writes = WriteQueue.start();
        this.events = new Events(api, writes, "metallb-" + role);
        this.healthProbePort = healthProbePort;
    }

    public ApiServer api() {
        return api;
    }

    public String namespace() {
        return namespace;
    }

    public Optional<String> podName() {
        return podName;
    }

    public WriteQueue writes() {
        return writes;
    }

    public Events events() {
        return events;
    }

    /** Starts keeping this process's ConfigurationState. */
    public ConfigurationState configurationState(ConfigurationState.Subject subject) {
        return new ConfigurationState(api, writes, namespace, podName, subject);
    }

    /** Serves {@code /healthz} and {@code /readyz} on one address; the wildcard address means all of them. */
    public void serveProbes(InetAddress address, BooleanSupplier ready) {
        if (healthProbePort != 0) {
            Probes.serve(new InetSocketAddress(address, healthProbePort), ready);
        }
    }

    /** Never returns. On SIGTERM or SIGINT it runs {@code onStop} and ends the process with status 0. */
    public void runUntilStopped(Runnable onStop) throws InterruptedException {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            onStop.run();
                            LOG.info("The {} has stopped", role);
                            exit(0);
                        },
                        "stop"));
        LOG.atInfo()
                .addKeyValue("version", Main.version())
                .addKeyValue("namespace", namespace)
                .log("The {} is starting", role);
        new CountDownLatch(1).await();
    }

    /** Halts, because {@code System.exit} cannot be called from a shutdown hook, nor change a signal's status. */
    private static void exit(int status) {
        try {
            JsonLog.flush();
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }
}
