package dev.foghorn.lab.cluster;

import static dev.foghorn.core.address.Family.IPV4;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.probe.Connection;
import dev.foghorn.lab.support.TextFiles;
import dev.foghorn.lab.support.Unchecked;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The controller or a speaker: {@code bin/foghorn}, started as MetalLB's manifests would, and its Pod object. */
public final class FoghornPod extends Daemon {
    private static final int HEALTH_PORT = 17472;
    private static final IpAddress LOOPBACK = IpAddress.of("127.0.0.1");

    private final Cluster cluster;
    private final String component;
    private final Map<String, String> variables = new HashMap<>();
    private final Map<String, String> overrides = new HashMap<>();
    private List<String> flags = List.of();

    private FoghornPod(Cluster cluster, Host host, String component, String capabilities, String... arguments) {
        super(host, component, command(component, capabilities, arguments));
        this.cluster = cluster;
        this.component = component;
        variables.put("KUBECONFIG", ControlPlane.kubeconfig(component).toString());
        variables.put("METALLB_NAMESPACE", Cluster.NAMESPACE);
        variables.put("METALLB_POD_NAME", toString());
        createPod();
    }

    public static FoghornPod controller(Cluster cluster, Host host) {
        return new FoghornPod(cluster, host, "controller", "-all", "--webhook-mode=disabled");
    }

    static FoghornPod speaker(Cluster cluster, Host node) {
        var speaker = new FoghornPod(cluster, node, "speaker", "-all,+net_raw");
        speaker.variables.putAll(Map.of(
                "METALLB_NODE_NAME", node.name(),
                "METALLB_ML_BIND_ADDR", node.address(IPV4).toString(),
                "METALLB_ML_LABELS", "app=metallb,component=speaker",
                "METALLB_ML_SECRET_KEY_PATH", speaker.secretFolder().toString()));
        speaker.mountUsualSecretKey();
        return speaker;
    }

    /** Adds flags to every later start, until the test ends. */
    public void useFlags(String... flags) {
        this.flags = List.of(flags);
        host().repairs().add(this::repair);
    }

    /** Sets a variable for every later start, until the test ends. */
    public void useVariable(String name, String value) {
        overrides.put(name, value);
        host().repairs().add(this::repair);
    }

    /** Changes the mounted memberlist Secret, as a kubelet would. */
    public void useSecretKey(String key) {
        mountSecretKey(key);
        host().repairs().add(this::mountUsualSecretKey);
    }

    public void restart() {
        stop();
        start();
        awaitReady();
    }

    /** What a rollout does: a clean stop, a new Pod with the old one's objects collected, and a start. */
    public void replace() {
        stop();
        replacePodObject();
        start();
        awaitReady();
    }

    public void replacePodObject() {
        cluster.deleteWithDependents(pod().get());
        createPod();
    }

    public void awaitReady() {
        await("answers /readyz", this::isReady);
    }

    public boolean isReady() {
        return healthStatus("/readyz").equals(OptionalInt.of(200));
    }

    /** The HTTP status from the health port, if it answers at all. */
    public OptionalInt healthStatus(String path) {
        try (var connection = Connection.open(host(), LOOPBACK, HEALTH_PORT)) {
            return OptionalInt.of(connection.get(path).status());
        } catch (IOException _) {
            return OptionalInt.empty();
        }
    }

    @Override
    protected List<String> extraArguments() {
        return flags;
    }

    @Override
    protected Map<String, String> environment() {
        var environment = new HashMap<>(variables);
        environment.putAll(overrides);
        return environment;
    }

    /** Starts nothing: the lab starts all of Foghorn together, once the cluster is clean. */
    @Override
    protected void repair() {
        flags = List.of();
        overrides.clear();
    }

    /** Runs as the checkout's owner, because root without its capabilities may be unable to read the checkout. */
    private static List<String> command(String component, String capabilities, String... arguments) {
        Path launcher = Sandbox.project().resolve("bin/foghorn");
        Map<String, Object> owner = Unchecked.get(() -> Files.readAttributes(launcher, "unix:uid,gid"));
        var command = new ArrayList<>(List.of(
                "setpriv",
                "--reuid=" + owner.get("uid"),
                "--regid=" + owner.get("gid"),
                "--clear-groups",
                "--no-new-privs",
                "--bounding-set=" + capabilities,
                "--inh-caps=" + capabilities,
                "--ambient-caps=" + capabilities,
                launcher.toString(),
                component));
        command.addAll(List.of(arguments));
        return command;
    }

    private void createPod() {
        Pod pod = cluster.api()
                .getKubernetesSerialization()
                .unmarshal("""
                metadata: {name: %1$s, namespace: %2$s, labels: {app: metallb, component: %3$s}}
                spec: {nodeName: %4$s, hostNetwork: true, containers: [{name: %3$s, image: foghorn}]}
                status: {phase: Running, podIP: %5$s, podIPs: [{ip: %5$s}], conditions: [{type: Ready, status: "True"}]}
                """.formatted(this, Cluster.NAMESPACE, component, host(), host().address(IPV4)), Pod.class);
        Pod created = cluster.api().resource(pod).create();
        pod.getStatus().setQosClass(created.getStatus().getQosClass());
        created.setStatus(pod.getStatus());
        cluster.api().resource(created).updateStatus();
    }

    private PodResource pod() {
        return cluster.api().pods().inNamespace(Cluster.NAMESPACE).withName(toString());
    }

    private Path secretFolder() {
        return Sandbox.FILES.resolve(toString());
    }

    private void mountUsualSecretKey() {
        mountSecretKey("the speakers of a lab share this key, and nothing else can reach them");
    }

    private void mountSecretKey(String key) {
        Path next = TextFiles.write(secretFolder().resolve("..next"), key);
        Unchecked.run(() -> Files.move(next, next.resolveSibling("secretkey"), ATOMIC_MOVE));
    }
}
