package dev.foghorn.app.speaker;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.protocol.liveness.ProxyAnswer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;

/** Asks a node's Service proxy how it is, on kube-proxy's usual port. */
final class ProxyCheck {
    private static final int PORT = 10_256;
    private static final int TIMEOUT_MILLIS = 2000;

    private ProxyCheck() {}

    /** Blocks. */
    static ProxyAnswer of(IpAddress node) {
        try {
            var request = (HttpURLConnection) URI.create("http://" + new Endpoint(node, PORT) + "/healthz")
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            request.setConnectTimeout(TIMEOUT_MILLIS);
            request.setReadTimeout(TIMEOUT_MILLIS);
            request.setInstanceFollowRedirects(false);
            request.setRequestProperty("Connection", "close");
            try {
                return switch (request.getResponseCode()) {
                    case HttpURLConnection.HTTP_OK -> ProxyAnswer.HEALTHY;
                    case HttpURLConnection.HTTP_UNAVAILABLE -> ProxyAnswer.UNHEALTHY;
                    default -> ProxyAnswer.NONE;
                };
            } finally {
                request.disconnect();
            }
        } catch (IOException _) {
            return ProxyAnswer.NONE;
        }
    }
}
