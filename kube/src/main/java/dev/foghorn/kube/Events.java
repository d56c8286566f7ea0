package dev.foghorn.kube;

import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.ObjectRef;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes core Events, on objects of any kind. */
public final class Events {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);
    private static final int LONGEST_NAME_STEM = 200;
    private static final int LONGEST_MESSAGE = 1024;

    /** The API server drops an Event after an hour by default. */
    private static final Duration RENEWAL = Duration.ofMinutes(50);

    /** A waiting Event is replaced by a newer one on the same topic, which bounds the queue during an outage. */
    private record EventKey(ObjectRef object, Object topic) {}

    private final ApiServer api;
    private final WriteQueue writes;
    private final String component;
    private final StandingNotices standing;

    /** The component is {@code metallb-controller} or {@code metallb-speaker}. */
    public Events(ApiServer api, WriteQueue writes, String component) {
        this.api = api;
        this.writes = writes;
        this.component = component;
        standing = new StandingNotices(
                (object, notice) -> submit(new EventKey(object, notice), notice),
                (object, notice) -> writes.cancel(new EventKey(object, notice)));
        Thread.ofVirtual().name("renew-events").start(() -> standing.renewEvery(RENEWAL));
    }

    /** Reports something that has happened. Every call is a new Event. */
    public void happened(ObjectRef object, Notice notice) {
        submit(new EventKey(object, notice.reason()), notice);
    }

    /**
     * Reports all that is now the case with an object. Only what is new since the last call becomes an Event, so this
     * may be called on every pass. What still stands is renewed before it expires. An empty list forgets the object.
     */
    public void stands(ObjectRef object, List<Notice> notices) {
        standing.set(object, notices);
    }

    private void submit(EventKey key, Notice notice) {
        Instant now = Instant.now();
        // The name is fixed before the first attempt, so a retry after a lost reply makes no second Event.
        long suffix = ThreadLocalRandom.current().nextLong();
        writes.submit(WriteQueue.Priority.EVENT, key, () -> create(key.object, notice, now, suffix));
    }

    private void create(ObjectRef object, Notice notice, Instant when, long suffix) throws ApiException {
        String stem = object.name().length() > LONGEST_NAME_STEM ? object.uid() : object.name();
        String timestamp = when.truncatedTo(ChronoUnit.SECONDS).toString();
        var involved = new HashMap<>(Resource.ownerReference(object));
        involved.put("namespace", object.namespace());
        Map<String, Object> event = Resource.EVENTS.newObject(Map.of("name", stem + "." + Long.toHexString(suffix)));
        event.putAll(Map.of(
                "involvedObject",
                involved,
                "type",
                notice.warning() ? "Warning" : "Normal",
                "reason",
                notice.reason(),
                "message",
                notice.message().substring(0, Math.min(notice.message().length(), LONGEST_MESSAGE)),
                "source",
                Map.of("component", component),
                "reportingComponent",
                component,
                "firstTimestamp",
                timestamp,
                "lastTimestamp",
                timestamp,
                "count",
                1));
        try {
            api.create(Resource.EVENTS.path(object.namespace().isEmpty() ? "default" : object.namespace()), event);
        } catch (ApiException e) {
            if (!e.isRefusal()) {
                throw e;
            }
            // Usually the namespace is being deleted, or an earlier attempt did arrive.
            LOG.debug("Dropped an Event on {}: {}", object, e.getMessage());
        }
    }
}
