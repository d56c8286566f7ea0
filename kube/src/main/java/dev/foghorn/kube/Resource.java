package dev.foghorn.kube;

import dev.foghorn.core.cluster.ObjectRef;
import java.util.HashMap;
import java.util.Map;

/** A kind of API object, and where its objects live. */
public record Resource(String apiVersion, String kind, String plural) {
    public static final Resource SERVICES = new Resource("v1", "Service", "services");
    public static final Resource NODES = new Resource("v1", "Node", "nodes");
    public static final Resource NAMESPACES = new Resource("v1", "Namespace", "namespaces");
    public static final Resource PODS = new Resource("v1", "Pod", "pods");
    public static final Resource EVENTS = new Resource("v1", "Event", "events");
    public static final Resource ENDPOINT_SLICES =
            new Resource("discovery.k8s.io/v1", "EndpointSlice", "endpointslices");
    public static final Resource POOLS = metallb("IPAddressPool", "ipaddresspools");
    public static final Resource L2_ADVERTISEMENTS = metallb("L2Advertisement", "l2advertisements");
    public static final Resource CONFIGURATION_STATES = metallb("ConfigurationState", "configurationstates");

    private static final int LONGEST_LABEL = 63;

    public static Resource metallb(String kind, String plural) {
        return new Resource("metallb.io/v1beta1", kind, plural);
    }

    /** The path of the objects in a namespace, or in the whole cluster if that is empty. */
    public String path(String namespace) {
        return (apiVersion.contains("/") ? "apis/" : "api/") + apiVersion
                + (namespace.isEmpty() ? "" : "/namespaces/" + namespace) + "/" + plural;
    }

    public String path(String namespace, String name) {
        return path(namespace) + "/" + name;
    }

    public String statusPath(String namespace, String name) {
        return path(namespace, name) + "/status";
    }

    public ObjectRef refTo(Json object) {
        Json metadata = object.metadata();
        return new ObjectRef(apiVersion, kind, metadata.text("namespace"), metadata.text("name"), metadata.text("uid"));
    }

    /** The body that creates an object of this kind. */
    public Map<String, Object> newObject(Map<String, ?> metadata) {
        return new HashMap<>(Map.of("apiVersion", apiVersion, "kind", kind, "metadata", metadata));
    }

    /** An object's name may be longer than a label's value, which must also end in a letter or digit. */
    public static String labelValue(String name) {
        return name.substring(0, Math.min(name.length(), LONGEST_LABEL)).replaceAll("[-.]+$", "");
    }

    /** An entry for {@code metadata.ownerReferences}. */
    public static Map<String, String> ownerReference(ObjectRef owner) {
        return Map.of("apiVersion", owner.apiVersion(), "kind", owner.kind(), "name", owner.name(), "uid", owner.uid());
    }
}
