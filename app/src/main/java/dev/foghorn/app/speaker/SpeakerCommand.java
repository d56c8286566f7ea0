package dev.foghorn.app.speaker;

import dev.foghorn.app.CommonFlags;
import dev.foghorn.app.Daemon;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.config.GoDuration;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.linux.SystemCallException;
import dev.foghorn.protocol.liveness.Identity;
import dev.foghorn.protocol.liveness.Pace;
import dev.foghorn.protocol.time.Nanos;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The speaker's flags, and its start. */
@Command(name = "speaker", description = "Announce this node's share of the Services' addresses.")
public final class SpeakerCommand implements Callable<Integer> {
    private static final Path EXCLUSIONS = Path.of("/etc/metallb/excludel2.yaml");
    private static final int MEMBERLIST_PORT = 7946;
    private static final int HIGHEST_PORT = 65_535;

    @Mixin
    private CommonFlags flags = new CommonFlags();

    @Option(
            names = "--node-name",
            paramLabel = "NAME",
            defaultValue = "${env:METALLB_NODE_NAME:-}",
            description = "This Node (METALLB_NODE_NAME). Required.")
    private String node = "";

    @Option(
            names = "--ignore-exclude-lb",
            description = "Announce even from Nodes labelled node.kubernetes.io/exclude-from-external-load-balancers.")
    private boolean ignoreExcludeLabel;

    @Option(
            names = "--ml-bindaddr",
            paramLabel = "ADDRESS",
            defaultValue = "${env:METALLB_ML_BIND_ADDR:-}",
            description = "Where to listen to the other speakers (METALLB_ML_BIND_ADDR).")
    private String bindAddress = "";

    @Option(
            names = "--ml-bindport",
            paramLabel = "PORT",
            defaultValue = "${env:METALLB_ML_BIND_PORT:-}",
            description = "The UDP port of every speaker (METALLB_ML_BIND_PORT; default: 7946).")
    private String bindPort = "";

    @Option(
            names = "--ml-labels",
            paramLabel = "SELECTOR",
            defaultValue = "${env:METALLB_ML_LABELS:-}",
            description =
                    "Selects the speaker Pods (METALLB_ML_LABELS). Liveness is off without this and --ml-bindaddr.")
    private String podSelector = "";

    @Option(
            names = "--ml-secret-key-path",
            paramLabel = "DIR",
            defaultValue = "${env:METALLB_ML_SECRET_KEY_PATH:-}",
            description = "Holds 'secretkey', which authenticates speakers (METALLB_ML_SECRET_KEY_PATH).")
    private String keyFolder = "";

    @Option(
            names = "--detection-time",
            paramLabel = "DURATION",
            defaultValue = "${env:FOGHORN_DETECTION_TIME:-}",
            description =
                    "How long this host may be silent before it is failed over, from 12ms to 60s (FOGHORN_DETECTION_TIME; default: 75ms).")
    private String detectionTime = "";

    @Option(names = "--ml-wan-config", description = "Make the default detection time 3s.")
    private boolean relaxed;

    @Option(
            names = "--announce-interval",
            paramLabel = "DURATION",
            defaultValue = "${env:FOGHORN_ANNOUNCE_INTERVAL:-}",
            description =
                    "Announce every held address this often, at least 1s (FOGHORN_ANNOUNCE_INTERVAL; default: never).")
    private String announceInterval = "";

    /** Accepted so that MetalLB's manifests start Foghorn unchanged. */
    @Option(
            hidden = true,
            names = {"--host", "--bgp-debounce-timeout", "--frrk8s-namespace"})
    @SuppressWarnings("UnusedVariable")
    private String valueWithoutEffect = "";

    @Option(hidden = true, names = "--frrk8s-secret-passthrough")
    @SuppressWarnings("UnusedVariable")
    private boolean switchWithoutEffect;

    @Override
    public Integer call() throws InterruptedException {
        SpeakerSettings settings = settings();
        Daemon daemon = flags.start();
        try {
            var speaker = Speaker.start(daemon, settings);
            daemon.serveProbes(InetAddress.ofLiteral("127.0.0.1"), speaker::isReady);
            daemon.runUntilStopped(speaker::stop);
        } catch (SystemCallException refused) {
            String mend = refused.lacksPrivilege() ? "; the speaker needs the NET_RAW capability" : "";
            throw new UncheckedIOException(refused.getMessage() + mend, refused);
        }
        return 0;
    }

    private SpeakerSettings settings() {
        if (!node.matches("[-.a-z0-9]{1,253}")) {
            throw flags.misuse("Set --node-name or METALLB_NODE_NAME to the name of this Node");
        }
        Optional<Endpoint> listenOn = bindAddress.isBlank() || podSelector.isBlank()
                ? Optional.empty()
                : Optional.of(new Endpoint(address(), port()));
        return new SpeakerSettings(
                new Identity(node, pace(), listenOn.isPresent(), Instant.now()),
                listenOn,
                podSelector,
                listenOn.filter(_ -> !keyFolder.isBlank()).map(_ -> Path.of(keyFolder, "secretkey")),
                refreshInterval(),
                Exclusions.read(EXCLUSIONS),
                flags.loadBalancerClass(),
                ignoreExcludeLabel);
    }

    private IpAddress address() {
        return IpAddress.parse(bindAddress)
                .orElseThrow(
                        () -> flags.misuse("--ml-bindaddr is '%s', which is not an IP address".formatted(bindAddress)));
    }

    private int port() {
        int port = bindPort.isBlank()
                ? MEMBERLIST_PORT
                : bindPort.strip().matches("\\d{1,5}") ? Integer.parseInt(bindPort.strip()) : 0;
        if (port < 1 || port > HIGHEST_PORT) {
            throw flags.misuse("--ml-bindport is '%s'; give a port from 1 to %d".formatted(bindPort, HIGHEST_PORT));
        }
        return port;
    }

    private Pace pace() {
        if (detectionTime.isBlank()) {
            return relaxed ? Pace.RELAXED : Pace.DEFAULT;
        }
        long nanos = duration("--detection-time", detectionTime);
        if (nanos < Pace.FASTEST.detection() || nanos > Pace.SLOWEST.detection()) {
            throw flags.misuse("--detection-time is '%s'; give a time from 12ms to 60s".formatted(detectionTime));
        }
        return new Pace(nanos);
    }

    private long refreshInterval() {
        long nanos = announceInterval.isBlank() ? 0 : duration("--announce-interval", announceInterval);
        if (nanos != 0 && nanos < Nanos.seconds(1)) {
            throw flags.misuse(
                    "--announce-interval is '%s'; give at least 1s, or 0 for never".formatted(announceInterval));
        }
        return nanos;
    }

    private long duration(String flag, String text) {
        return GoDuration.parse(text)
                .map(Duration::toNanos)
                .orElseThrow(() -> flags.misuse(
                        "%s is '%s'; give a number and a unit, such as 500ms or 1m30s".formatted(flag, text)));
    }
}
