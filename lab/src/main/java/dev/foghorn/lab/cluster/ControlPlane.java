package dev.foghorn.lab.cluster;

import static dev.foghorn.core.address.Family.IPV4;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.support.TextFiles;
import dev.foghorn.lab.support.Unchecked;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** etcd and kube-apiserver. Each kind of client has a user of its own, so that the audit log tells them apart. */
public final class ControlPlane {
    private static final List<String> USERS = List.of("admin", "proxy", "controller", "speaker");
    private static final Path FILES = Sandbox.FILES.resolve("control-plane");
    private static final Path CERTIFICATE = FILES.resolve("apiserver.crt");
    private static final String ETCD_URL = "http://127.0.0.1:2379";

    private final Host host;
    private final Daemon etcd;
    private final Daemon apiServer;
    private final KubernetesClient admin;

    /** Returns once the API server is ready. */
    public ControlPlane(Host host) {
        this.host = host;
        etcd = new Daemon(
                host,
                "etcd",
                List.of(
                        "etcd",
                        "--data-dir=" + FILES.resolve("etcd"),
                        "--listen-client-urls=" + ETCD_URL,
                        "--advertise-client-urls=" + ETCD_URL,
                        "--listen-peer-urls=http://127.0.0.1:2380"));
        apiServer = new Daemon(host, "apiserver", apiServerCommand());
        etcd.start();
        apiServer.start();
        apiServer.await("listens", () -> isListening(host));
        USERS.forEach(this::writeKubeconfig);
        Config config = Config.fromKubeconfig(TextFiles.read(kubeconfig("admin")));
        config.setRequestRetryBackoffLimit(1);
        admin = new KubernetesClientBuilder().withConfig(config).build();
        awaitReady();
    }

    public static Path kubeconfig(String user) {
        return FILES.resolve(user + ".conf");
    }

    public Host host() {
        return host;
    }

    public Daemon etcd() {
        return etcd;
    }

    public Daemon apiServer() {
        return apiServer;
    }

    public void restartApiServer() {
        apiServer.kill();
        apiServer.start();
        awaitReady();
    }

    public void awaitReady() {
        apiServer.await("is ready", () -> {
            try {
                return "ok".equals(admin.raw("/readyz"));
            } catch (KubernetesClientException _) {
                return false;
            }
        });
    }

    KubernetesClient admin() {
        return admin;
    }

    /** The server makes its certificate before it opens its port. */
    private static boolean isListening(Host host) {
        return !host.run("ss -Hltn sport = 6443").isEmpty();
    }

    private List<String> apiServerCommand() {
        Path tokens = TextFiles.write(
                FILES.resolve("tokens.csv"),
                USERS.stream().map("%1$s,%1$s,%1$s,system:masters\n"::formatted).collect(joining()));
        Path signingKey = TextFiles.write(FILES.resolve("service-account.key"), newPrivateKey());
        var command = new ArrayList<>(List.of(
                "kube-apiserver",
                "--etcd-servers=" + ETCD_URL,
                "--advertise-address=" + host.address(IPV4),
                "--cert-dir=" + FILES,
                "--token-auth-file=" + tokens,
                "--authorization-mode=RBAC",
                "--service-cluster-ip-range=10.96.0.0/16,2001:db8:96::/112",
                "--disable-admission-plugins=ServiceAccount",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=" + signingKey,
                "--service-account-signing-key-file=" + signingKey));
        command.addAll(AuditLog.apiServerFlags(FILES));
        return command;
    }

    private static String newPrivateKey() {
        byte[] key = Unchecked.get(() -> KeyPairGenerator.getInstance("RSA"))
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
                .formatted(Base64.getMimeEncoder().encodeToString(key));
    }

    private void writeKubeconfig(String user) {
        String authority =
                Base64.getEncoder().encodeToString(TextFiles.read(CERTIFICATE).getBytes(US_ASCII));
        TextFiles.write(kubeconfig(user), """
                apiVersion: v1
                kind: Config
                current-context: lab
                contexts: [{name: lab, context: {cluster: lab, user: %1$s}}]
                users: [{name: %1$s, user: {token: %1$s}}]
                clusters: [{name: lab, cluster: {server: "https://%2$s:6443", certificate-authority-data: %3$s}}]
                """.formatted(user, host.address(IPV4), authority));
    }
}
