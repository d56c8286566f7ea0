package dev.foghorn.kube.speaker;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.link.Link;
import dev.foghorn.core.link.LinkAddress;
import dev.foghorn.kube.ApiException;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.kube.Change;
import dev.foghorn.kube.Json;
import dev.foghorn.kube.Query;
import dev.foghorn.kube.Resource;
import dev.foghorn.kube.Watch;
import dev.foghorn.kube.WriteQueue;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes this node's Speaker object, and follows the links in the others'. Its CRD is optional, so that Foghorn runs
 * on the nine that MetalLB installed.
 */
public final class SpeakerObjects {
    private static final Logger LOG = LoggerFactory.getLogger(SpeakerObjects.class);
    private static final Resource SPEAKERS = new Resource("foghorn.dev/v1alpha1", "Speaker", "speakers");
    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final Duration LOOK_FOR_CRD_EVERY = Duration.ofMinutes(1);

    /** Our own object is kept whole, so that any change to it is noticed and mended. */
    public record Published(String node, List<Link> links, Optional<Json> ownStatus) {}

    private final ApiServer api;
    private final WriteQueue writes;
    private final String namespace;
    private final String node;
    private final Map<String, Object> status = new ConcurrentHashMap<>();
    private volatile Optional<ObjectRef> owner = Optional.empty();
    private volatile boolean available;

    public SpeakerObjects(ApiServer api, WriteQueue writes, String namespace, String node) {
        this.api = api;
        this.writes = writes;
        this.namespace = namespace;
        this.node = node;
    }

    public void start(Consumer<List<Change<Published>>> listener) {
        Thread.ofVirtual().name("await-speaker-crd").start(() -> {
            try {
                awaitCrd();
            } catch (InterruptedException _) {
                return;
            }
            Watch.start(api, Query.of(SPEAKERS, this::read).in(namespace), changes -> {
                listener.accept(changes);
                if (!available
                        || changes.stream()
                                .anyMatch(change -> change.latest().node().equals(node))) {
                    available = true;
                    schedule();
                }
            });
        });
    }

    /** With no Node nothing is written, since the garbage collector would delete it at once. */
    public void ownedBy(Optional<ObjectRef> ownNode) {
        if (!owner.equals(ownNode)) {
            owner = ownNode;
            schedule();
        }
    }

    public void publishLinks(List<Link> links) {
        publish("links", links.stream().map(SpeakerObjects::describe).toList());
    }

    /** Sets one field of the status, to maps, lists and text. */
    public void publish(String field, Object value) {
        if (!value.equals(status.put(field, value))) {
            schedule();
        }
    }

    private void awaitCrd() throws InterruptedException {
        for (boolean told = false; ; ) {
            try {
                if (api.find("apis/" + SPEAKERS.apiVersion()).isPresent()) {
                    return;
                }
                if (!told) {
                    LOG.info(
                            "The CRD speakers.foghorn.dev is not installed, so this speaker publishes nothing about itself");
                }
                told = true;
                Thread.sleep(LOOK_FOR_CRD_EVERY);
            } catch (ApiException _) {
                Thread.sleep(RETRY);
            }
        }
    }

    private void schedule() {
        if (available && !status.isEmpty()) {
            writes.submit(WriteQueue.Priority.STATUS_OBJECT, "Speaker " + node, this::reconcile);
        }
    }

    private void reconcile() throws ApiException {
        ObjectRef ownNode = owner.orElse(null);
        if (ownNode == null) {
            return;
        }
        Map<String, Object> wanted = Map.copyOf(status);
        Map<String, Object> metadata =
                Map.of("name", node, "ownerReferences", List.of(Resource.ownerReference(ownNode)));
        Optional<Json> found = api.find(SPEAKERS.path(namespace, node));
        if (found.isEmpty()) {
            Map<String, Object> object = SPEAKERS.newObject(metadata);
            object.put("status", wanted);
            api.create(SPEAKERS.path(namespace), object);
        } else if (wanted.entrySet().stream()
                .anyMatch(
                        field -> !found.get().get("status").get(field.getKey()).equals(Json.of(field.getValue())))) {
            api.patch(SPEAKERS.path(namespace, node), Map.of("metadata", metadata, "status", wanted));
        }
    }

    private Published read(Json object) {
        String name = object.metadata().text("name");
        Json published = object.get("status");
        return new Published(
                name,
                published.list("links", SpeakerObjects::link),
                Optional.of(published).filter(_ -> name.equals(node)));
    }

    private static Link link(Json link) {
        return new Link(
                link.text("name"),
                Mac.of(link.text("mac")),
                Link.State.valueOf(link.text("state").toUpperCase(Locale.ROOT)),
                Stream.of(Family.values())
                        .filter(family -> link.texts("families").contains(family.toString()))
                        .collect(Collectors.toUnmodifiableSet()),
                link.list("addresses", address -> LinkAddress.of(address.text())));
    }

    private static Map<String, Object> describe(Link link) {
        String state = link.state().name();
        return Map.of(
                "name", link.name(),
                "mac", link.mac().toString(),
                "state", state.charAt(0) + state.substring(1).toLowerCase(Locale.ROOT),
                "families",
                        link.families().stream().sorted().map(Family::toString).toList(),
                "addresses", link.subnets().stream().map(LinkAddress::toString).toList());
    }
}
