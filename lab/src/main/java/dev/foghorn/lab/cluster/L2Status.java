package dev.foghorn.lab.cluster;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A ServiceL2Status. The node and the Service are empty between its creation and the write of its status.
 *
 * @param service as {@code namespace/name}
 */
public record L2Status(ObjectMeta metadata, String node, String service, List<String> interfaces) {
    public static final String KIND = "ServiceL2Status";

    static L2Status of(GenericKubernetesResource object) {
        JsonNode status = JsonMapper.shared()
                .valueToTree(object.getAdditionalProperties())
                .path("status");
        return new L2Status(
                object.getMetadata(),
                status.path("node").asString(""),
                status.path("serviceNamespace").asString("") + "/"
                        + status.path("serviceName").asString(""),
                status.path("interfaces").findValuesAsString("name"));
    }

    public String name() {
        return metadata.getName();
    }

    @Override
    public String toString() {
        return "%s (%s on %s %s)".formatted(name(), service, node, interfaces);
    }
}
