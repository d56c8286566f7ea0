package dev.foghorn.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** Blocking requests to the API server. Each is sent once: retrying is the caller's decision. */
public final class ApiServer {
    private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(15);
    private static final String JSON = "application/json";

    private final HttpClient http;
    private final String url;
    private final Optional<String> defaultNamespace;
    private final Set<WatchStream> streams = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean reachable = new AtomicBoolean(true);

    /** Callers do their parsing and waiting on threads of their own, so a thread pool here would only add hand-overs. */
    private static final class InlineClientFactory extends JdkHttpClientFactory {
        @Override
        protected java.net.http.HttpClient.Builder createNewHttpClientBuilder() {
            return java.net.http.HttpClient.newBuilder().executor(Runnable::run);
        }
    }

    private ApiServer(Config config, String userAgent) {
        // The server takes the field manager's name from the user agent.
        config.setUserAgent(userAgent);
        config.setRequestRetryBackoffLimit(0);
        config.setConnectionTimeout((int) CONNECT_TIMEOUT.toMillis());
        // The JDK never pings an HTTP/2 connection, so one that died silently would swallow every later request.
        // Over HTTP/1.1, a request that times out takes its connection with it.
        config.setHttp2Disable(true);
        http = new InlineClientFactory().newBuilder(config).build();
        url = config.getMasterUrl();
        defaultNamespace = Optional.ofNullable(config.getNamespace());
    }

    /** Finds the cluster in {@code KUBECONFIG}, {@code ~/.kube/config} or the Pod's service account. Sends nothing. */
    public static ApiServer connect(String userAgent) {
        try {
            Config config = Config.autoConfigure(null);
            if (config.getCurrentContext() != null || System.getenv("KUBERNETES_SERVICE_HOST") != null) {
                return new ApiServer(config, userAgent);
            }
        } catch (RuntimeException e) {
            throw new NoClusterException("cannot use the kubeconfig: " + describe(e));
        }
        throw new NoClusterException(
                "no cluster found: run in a Pod, or set KUBECONFIG to a file with a current context");
    }

    /** The namespace of the service account, or of the kubeconfig's context. */
    public Optional<String> defaultNamespace() {
        return defaultNamespace;
    }

    /** Asks the server now, and tells whether it answered in time. */
    public boolean answersWithin(Duration patience) {
        try {
            await(http.sendAsync(request("version", patience).build(), byte[].class), patience);
            return true;
        } catch (ApiException _) {
            return false;
        }
    }

    public Json get(String path) throws ApiException {
        return read(getBytes(path));
    }

    /** Like {@link #get}, for an object that may not exist. */
    public Optional<Json> find(String path) throws ApiException {
        try {
            return Optional.of(get(path));
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public Json create(String collectionPath, Map<String, ?> object) throws ApiException {
        return read(send("POST", collectionPath, JSON, object));
    }

    /** Applies a merge patch (RFC 7386). A {@code resourceVersion} in its metadata makes it conditional. */
    public Json patch(String path, Map<String, ?> patch) throws ApiException {
        return read(send("PATCH", path, "application/merge-patch+json", patch));
    }

    /** Deletes the object with this UID, unless it is gone already. A successor of the same name is left alone. */
    public void delete(String path, String uid) throws ApiException {
        try {
            send("DELETE", path, JSON, Map.of("preconditions", Map.of("uid", uid)));
        } catch (ApiException e) {
            if (!e.isNotFound() && !e.isConflict()) {
                throw e;
            }
        }
    }

    byte[] getBytes(String path) throws ApiException {
        return exchange(request(path, REQUEST_TIMEOUT));
    }

    /** Hands over each line of a streamed response until the server ends it, which it must within the lifetime. */
    void stream(String path, Duration lifetime, WatchStream.LineReader reader) throws ApiException {
        var stream = new WatchStream();
        var response = noting(
                http.consumeBytes(request(path, REQUEST_TIMEOUT).forStreaming().build(), stream));
        streams.add(stream);
        try {
            stream.read(response.body(), lifetime, line -> {
                if (!response.isSuccessful()) {
                    throw failure(response.code(), line);
                }
                reader.accept(line);
            });
        } finally {
            streams.remove(stream);
        }
        if (!response.isSuccessful()) {
            throw failure(response.code(), new byte[0]);
        }
    }

    private byte[] send(String method, String path, String contentType, Map<String, ?> body) throws ApiException {
        return exchange(
                request(path, REQUEST_TIMEOUT).method(method, contentType, Json.MAPPER.writeValueAsString(body)));
    }

    private HttpRequest.Builder request(String path, Duration timeout) {
        return http.newHttpRequestBuilder().uri(url + path).timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    private byte[] exchange(HttpRequest.Builder request) throws ApiException {
        HttpResponse<byte[]> response = noting(http.sendAsync(request.build(), byte[].class));
        if (!response.isSuccessful()) {
            throw failure(response.code(), response.body());
        }
        return response.body();
    }

    /** Waits for a response and keeps track of reachability, with one log line for each turn of it. */
    private <T> T noting(CompletableFuture<T> pending) throws ApiException {
        try {
            T response = await(pending, REQUEST_TIMEOUT);
            if (!reachable.getAndSet(true)) {
                LOG.info("The API server at {} answers again", url);
            }
            return response;
        } catch (ApiException e) {
            if (!Thread.currentThread().isInterrupted() && reachable.getAndSet(false)) {
                LOG.warn("The API server at {} does not answer; still trying: {}", url, e.getMessage());
                // Their connections have probably died as well, and nothing else would tell them soon.
                streams.forEach(WatchStream::abandon);
            }
            throw e;
        }
    }

    private static <T> T await(CompletableFuture<T> pending, Duration patience) throws ApiException {
        try {
            return pending.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw ApiException.noAnswer(describe(e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw ApiException.noAnswer("interrupted");
        }
    }

    static Json read(byte[] body) throws ApiException {
        try {
            return new Json(Json.MAPPER.readTree(body));
        } catch (JacksonException e) {
            throw ApiException.noAnswer("the reply is not JSON: " + describe(e));
        }
    }

    private static ApiException failure(int code, byte[] body) {
        String detail;
        try {
            detail = read(body).text("message");
        } catch (ApiException _) {
            detail = new String(body, UTF_8).strip();
        }
        return new ApiException(code, detail + " (HTTP " + code + ")");
    }

    /** The first line of the innermost message, or else the name of the outermost cause. */
    private static String describe(Throwable failure) {
        Throwable outermost = failure instanceof ExecutionException
                ? Objects.requireNonNullElse(failure.getCause(), failure)
                : failure;
        String description = outermost.getClass().getSimpleName();
        for (Throwable cause = outermost; cause != null; cause = cause.getCause()) {
            description = Objects.requireNonNullElse(cause.getMessage(), "")
                    .lines()
                    .findFirst()
                    .orElse(description);
        }
        return description;
    }
}
