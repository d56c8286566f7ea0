package dev.foghorn.app;

import dev.foghorn.app.log.JsonLog;
import dev.foghorn.app.log.LogLevel;
import dev.foghorn.kube.ApiServer;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags that the controller and the speaker share, under MetalLB's names. */
public final class CommonFlags {
    private static final int HIGHEST_PORT = 65_535;

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            defaultValue = "${env:METALLB_NAMESPACE:-}",
            description = "The namespace that holds the configuration (METALLB_NAMESPACE, else the service account's).")
    private String namespace = "";

    @Option(
            names = "--pod-name",
            paramLabel = "NAME",
            defaultValue = "${env:METALLB_POD_NAME:-}",
            description = "This process's Pod, which owns its ConfigurationState (METALLB_POD_NAME).")
    private String podName = "";

    @Option(
            names = "--lb-class",
            paramLabel = "CLASS",
            description = "Serve only Services of this loadBalancerClass, not those that have none.")
    private String loadBalancerClass = "";

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            description = "all, debug, info (the default), warn, error or none.")
    private LogLevel logLevel = LogLevel.INFO;

    @Option(
            names = "--health-probe-port",
            paramLabel = "PORT",
            description = "The port of /healthz and /readyz (default: ${DEFAULT-VALUE}; 0 turns them off).")
    private int healthProbePort = 17472;

    /** Accepted so that MetalLB's manifests start Foghorn unchanged. */
    @Option(
            hidden = true,
            names = {
                "--port",
                "--pprof-bind-address",
                "--metrics-cert-dir",
                "--tls-min-version",
                "--tls-cipher-suites",
                "--tls-curve-preferences"
            })
    @SuppressWarnings("UnusedVariable")
    private String withoutEffect = "";

    /** Sets up logging and failure handling, and finds the cluster. Call it first. */
    public Daemon start() {
        if (healthProbePort < 0 || healthProbePort > HIGHEST_PORT) {
            throw misuse("--health-probe-port must be from 0 to " + HIGHEST_PORT);
        }
        JsonLog.setLevel(logLevel);
        String role = command().name();
        ApiServer api = ApiServer.connect("foghorn-" + role + "/" + Main.version());
        String ownNamespace = nonEmpty(namespace)
                .or(api::defaultNamespace)
                .orElseThrow(
                        () -> misuse("Set --namespace or METALLB_NAMESPACE to the namespace of the configuration"));
        if (!ownNamespace.matches("[-a-z0-9]+") || !podName.matches("[-.a-z0-9]*")) {
            throw misuse("--namespace and --pod-name must be Kubernetes names");
        }
        return new Daemon(role, api, ownNamespace, nonEmpty(podName), healthProbePort);
    }

    /** Empty for Services that name no class. */
    public String loadBalancerClass() {
        return loadBalancerClass;
    }

    /** An exception that ends the program with this one line. */
    public ParameterException misuse(String message) {
        return new ParameterException(command().commandLine(), message);
    }

    private CommandSpec command() {
        return Objects.requireNonNull(command);
    }

    private static Optional<String> nonEmpty(String text) {
        return Optional.of(text).filter(value -> !value.isEmpty());
    }
}
