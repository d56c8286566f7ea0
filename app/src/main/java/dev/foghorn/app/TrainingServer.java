package dev.foghorn.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Something for {@link Training} to speak TLS and JSON with. It gives every request the same reply. */
final class TrainingServer {
    private static final String NAME = "training";
    private static final String OBJECT = """
            {"metadata": {"name": "web", "namespace": "default", "uid": "1", "resourceVersion": "1",
                          "creationTimestamp": "2025-01-01T00:00:00Z"},
             "spec": {"type": "LoadBalancer", "ipFamilies": ["IPv4"], "clusterIPs": ["198.51.100.1"],
                      "ports": [{"protocol": "TCP", "port": 80}], "addresses": ["192.0.2.0/24", "2001:db8::1-2001:db8::9"]}}
            """.replace("\n", "");

    /** It reads both as a list and as a watch event. */
    private static final byte[] REPLY = """
            {"metadata": {"resourceVersion": "1"}, "items": [%1$s], "type": "ADDED", "object": %1$s}
            """.formatted(OBJECT).getBytes(UTF_8);

    private TrainingServer() {}

    /** Serves on loopback until the process ends, and returns a kubeconfig that leads there. */
    static Path start(Path folder) throws Exception {
        KeyStore keys = newKeys(folder.resolve("keys.p12"));
        var keyManagers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keyManagers.init(keys, NAME.toCharArray());
        var tls = SSLContext.getInstance("TLS");
        tls.init(keyManagers.getKeyManagers(), null, null);

        var server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", TrainingServer::answer);
        server.start();

        Files.writeString(
                folder.resolve("ca.crt"),
                "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                        .formatted(Base64.getMimeEncoder()
                                .encodeToString(keys.getCertificate(NAME).getEncoded())));
        return Files.writeString(
                folder.resolve("kubeconfig"), """
                current-context: training
                contexts: [{name: training, context: {cluster: training, user: training}}]
                users: [{name: training, user: {token: training}}]
                clusters: [{name: training, cluster: {server: "https://127.0.0.1:%d", certificate-authority: ca.crt}}]
                """.formatted(server.getAddress().getPort()));
    }

    private static KeyStore newKeys(Path file) throws Exception {
        String keytool = System.getProperty("java.home") + "/bin/keytool";
        var command = new ArrayList<>(List.of(keytool, "-genkeypair", "-keyalg", "RSA", "-keysize", "2048"));
        command.addAll(List.of("-keystore", file.toString(), "-storepass", NAME, "-alias", NAME));
        command.addAll(List.of("-dname", "CN=" + NAME, "-ext", "san=ip:127.0.0.1"));
        new ProcessBuilder(command).inheritIO().start().waitFor();
        return KeyStore.getInstance(file.toFile(), NAME.toCharArray());
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            // No length, so the reply is chunked, as a watch's is.
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(REPLY);
        }
    }
}
