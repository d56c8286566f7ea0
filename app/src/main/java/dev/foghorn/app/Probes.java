package dev.foghorn.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;

/** The kubelet's liveness and readiness probes. */
final class Probes {
    private Probes() {}

    static HttpServer serve(InetSocketAddress address, BooleanSupplier ready) {
        try {
            HttpServer server = HttpServer.create(address, 0);
            server.createContext("/healthz", exchange -> answer(exchange, true));
            server.createContext("/readyz", exchange -> answer(exchange, ready.getAsBoolean()));
            // A client that stalls in mid-request must not hold up the kubelet's.
            server.setExecutor(Thread::startVirtualThread);
            server.start();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot serve probes on port %d: %s; choose another with --health-probe-port"
                            .formatted(address.getPort(), e.getMessage()),
                    e);
        }
    }

    private static void answer(HttpExchange exchange, boolean well) throws IOException {
        try (exchange) {
            byte[] body = (well ? "ok\n" : "not ready\n").getBytes(UTF_8);
            exchange.sendResponseHeaders(well ? 200 : 503, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
