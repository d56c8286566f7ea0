package dev.foghorn.kube.speaker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.status.StatusObject;
import dev.foghorn.kube.Json;
import dev.foghorn.kube.Query;
import dev.foghorn.kube.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The shape of one kind of per-Service status object.
 *
 * @param onePerNode whether each announcing node has one, or the Service has one in all
 * @param detailsField the list in its status that says more than who announces
 */
public record StatusKind(
        Resource resource,
        String namePrefix,
        boolean onePerNode,
        String detailsField,
        Function<Json, String> readDetail,
        Function<String, Object> writeDetail) {
    public static final StatusKind LAYER2 = new StatusKind(
            Resource.metallb("ServiceL2Status", "servicel2statuses"),
            "l2-",
            false,
            "interfaces",
            item -> item.text("name"),
            name -> Map.of("name", name));

    public static final StatusKind BGP = new StatusKind(
            Resource.metallb("ServiceBGPStatus", "servicebgpstatuses"),
            "bgp-",
            true,
            "peers",
            Json::text,
            name -> name);

    private static final String NODE_LABEL = "metallb.io/node";
    private static final String NAME_LABEL = "metallb.io/service-name";
    private static final String NAMESPACE_LABEL = "metallb.io/service-namespace";

    Query<StatusObject> query(String namespace) {
        return Query.of(resource, this::read).in(namespace).labelled(NAME_LABEL + "," + NAMESPACE_LABEL);
    }

    /** A fixed name makes a create safe to repeat, and has the API server itself refuse a second object. */
    String nameFor(ServiceKey service, String node) {
        UUID digest = UUID.nameUUIDFromBytes((service + "/" + (onePerNode ? node : "")).getBytes(UTF_8));
        return namePrefix
                + Long.toUnsignedString(
                        digest.getMostSignificantBits() ^ digest.getLeastSignificantBits(), Character.MAX_RADIX);
    }

    StatusObject read(Json object) {
        Json metadata = object.metadata();
        Json labels = metadata.get("labels");
        Json status = object.get("status");
        List<Json> owners = metadata.list("ownerReferences");
        Json owner = owners.size() == 1 ? owners.getFirst() : Json.of(Map.of());
        boolean filled = !status.text("node").isEmpty();
        String node = filled
                ? status.text("node")
                : owner.text("kind").equals("Node") ? owner.text("name") : labels.text(NODE_LABEL);
        return new StatusObject(
                metadata.text("name"),
                metadata.text("uid"),
                metadata.text("resourceVersion"),
                new ServiceKey(labels.text(NAMESPACE_LABEL).intern(), labels.text(NAME_LABEL)),
                node.intern(),
                owner.text("uid").intern(),
                filled ? Optional.of(status.list(detailsField, readDetail)) : Optional.empty());
    }

    Map<String, Object> newObject(ServiceKey service, ObjectRef node) {
        return resource.newObject(Map.of(
                "name", nameFor(service, node.name()),
                "labels",
                        Map.of(
                                NODE_LABEL,
                                Resource.labelValue(node.name()),
                                NAME_LABEL,
                                service.name(),
                                NAMESPACE_LABEL,
                                service.namespace()),
                "ownerReferences", List.of(Resource.ownerReference(node))));
    }

    /** The immutable fields are sent only to an object that lacks them. */
    Map<String, Object> statusPatch(StatusObject object, List<String> details) {
        var status = new HashMap<String, @Nullable Object>();
        if (object.details().isEmpty()) {
            status.putAll(Map.of(
                    "node",
                    object.node(),
                    "serviceName",
                    object.service().name(),
                    "serviceNamespace",
                    object.service().namespace()));
        }
        status.put(
                detailsField,
                details.isEmpty() ? null : details.stream().map(writeDetail).toList());
        return Map.of("metadata", Map.of("resourceVersion", object.version()), "status", status);
    }
}
