package dev.foghorn.kube;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;

/**
 * Follows the objects of a {@link Query} on a thread of its own, through outages and expired history.
 *
 * <p>The listener hears only of records that changed, and never goes back in time. Its first call holds the whole first
 * list, even an empty one, so that call also means "in sync". A later relist arrives as one call with the difference.
 */
public final class Watch<T> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);
    private static final ObjectReader ITEMS =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final int PAGE_SIZE = 200;

    /** The server ends each watch after this long. One that lasts much longer has lost its connection silently. */
    private static final Duration TERM = Duration.ofSeconds(45);

    private static final Duration GRACE = Duration.ofSeconds(5);

    private final ApiServer api;
    private final Query<T> query;
    private final Consumer<List<Change<T>>> listener;
    private final Thread thread;
    private final Map<String, T> records = new ConcurrentHashMap<>();
    private volatile boolean synced;

    /** The resourceVersion to resume from, or empty if a list must come first. */
    private String version = "";

    private String lastComplaint = "";

    private Watch(ApiServer api, Query<T> query, Consumer<List<Change<T>>> listener) {
        this.api = api;
        this.query = query;
        this.listener = listener;
        this.thread =
                Thread.ofVirtual().name("watch-" + query.resource().plural()).unstarted(this::run);
    }

    /** Starts watching. The listener runs on the watch's thread, and holds up the watch while it does. */
    public static <T> Watch<T> start(ApiServer api, Query<T> query, Consumer<List<Change<T>>> listener) {
        var watch = new Watch<>(api, query, listener);
        watch.thread.start();
        return watch;
    }

    /** The records as they are now, which may be ahead of what the listener has heard. */
    public List<T> current() {
        return List.copyOf(records.values());
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run() {
        int shortRounds = 0;
        try {
            while (true) {
                long start = System.nanoTime();
                listAndFollow();
                // Going by duration also paces a server or proxy that accepts each watch and ends it at once.
                shortRounds = System.nanoTime() - start > GRACE.toNanos() ? 0 : shortRounds + 1;
                Thread.sleep(shortRounds == 0 ? Duration.ZERO : Backoff.after(shortRounds, Backoff.OUTAGE_CAP));
            }
        } catch (InterruptedException _) {
            LOG.debug("Stopped watching {}", query.resource().plural());
        }
    }

    private void listAndFollow() {
        try {
            if (version.isEmpty()) {
                list();
            }
            String parameters = "watch=true&allowWatchBookmarks=true&timeoutSeconds=" + TERM.toSeconds();
            api.stream(
                    query.path(parameters + Query.parameter("resourceVersion", version)),
                    TERM.plus(GRACE),
                    this::onEvent);
            lastComplaint = "";
        } catch (ApiException e) {
            if (e.isExpired()) {
                version = "";
            } else if (!e.isOutage()) {
                complain(e.getMessage() + (e.isNotFound() ? "; are the CRDs installed?" : ""));
            }
        }
    }

    private void list() throws ApiException {
        var listed = new HashMap<String, T>();
        Json page;
        String next = "";
        do {
            byte[] body = api.getBytes(query.path("limit=" + PAGE_SIZE + Query.parameter("continue", next)));
            page = readPage(body, item -> reduce(item).ifPresent(record -> listed.put(keyOf(item), record)));
            next = page.text("continue");
        } while (!next.isEmpty());

        var changes = new ArrayList<Change<T>>();
        for (String key : List.copyOf(records.keySet())) {
            if (!listed.containsKey(key)) {
                store(key, Optional.empty()).ifPresent(changes::add);
            }
        }
        listed.forEach((key, record) -> store(key, Optional.of(record)).ifPresent(changes::add));
        version = page.text("resourceVersion");
        if (!synced || !changes.isEmpty()) {
            listener.accept(List.copyOf(changes));
        }
        synced = true;
    }

    /** Passes on the items one at a time, so that a page is never in memory as a tree. Returns the page's metadata. */
    private static Json readPage(byte[] body, Consumer<Json> eachItem) throws ApiException {
        Json metadata = Json.of(Map.of());
        try (JsonParser parser = ITEMS.createParser(body)) {
            parser.nextToken();
            for (String field = parser.nextName(); field != null; field = parser.nextName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
                    while (parser.nextToken() == JsonToken.START_OBJECT) {
                        eachItem.accept(new Json(ITEMS.readTree(parser)));
                    }
                } else if (field.equals("metadata")) {
                    metadata = new Json(ITEMS.readTree(parser));
                } else {
                    parser.skipChildren();
                }
            }
        } catch (JacksonException e) {
            throw new ApiException(500, "a list is not JSON: " + e.getOriginalMessage());
        }
        if (metadata.text("resourceVersion").isEmpty()) {
            // Taking this for an empty list would delete every record.
            throw new ApiException(500, "the reply is not a list");
        }
        return metadata;
    }

    private void onEvent(byte[] line) throws ApiException {
        Json event;
        try {
            event = ApiServer.read(line);
        } catch (ApiException e) {
            version = "";
            throw e;
        }
        Json object = event.get("object");
        Optional<Change<T>> change = switch (event.text("type")) {
            case "ADDED", "MODIFIED" -> store(keyOf(object), reduce(object));
            case "DELETED" -> store(keyOf(object), Optional.empty());
            case "BOOKMARK" -> Optional.empty();
            default -> {
                // Usually 410, but a server restored from a backup reports our version as too new. A list mends both.
                version = "";
                throw new ApiException((int) object.number("code"), object.text("message"));
            }
        };
        version = object.metadata().text("resourceVersion");
        change.map(List::of).ifPresent(listener);
    }

    /** An object that cannot be read keeps its last record. */
    private Optional<T> reduce(Json object) {
        try {
            return query.reduce().apply(object);
        } catch (RuntimeException e) {
            LOG.warn(
                    "Cannot read {}; ignoring this version of it: {}",
                    query.resource().refTo(object),
                    e.toString());
            return Optional.ofNullable(records.get(keyOf(object)));
        }
    }

    private Optional<Change<T>> store(String key, Optional<T> after) {
        Optional<T> before = Optional.ofNullable(records.get(key));
        if (before.equals(after)) {
            return Optional.empty();
        }
        after.ifPresentOrElse(record -> records.put(key, record), () -> records.remove(key));
        return Optional.of(new Change<>(before, after));
    }

    private static String keyOf(Json object) {
        return object.metadata().text("namespace") + "/" + object.metadata().text("name");
    }

    private void complain(String complaint) {
        if (!complaint.equals(lastComplaint)) {
            LOG.warn("Cannot watch {}; still trying: {}", query.resource().plural(), complaint);
        }
        lastComplaint = complaint;
    }
}
