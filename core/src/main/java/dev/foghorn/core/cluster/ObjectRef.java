package dev.foghorn.core.cluster;

/** Names one Kubernetes object. The namespace is empty for a cluster-scoped kind. */
public record ObjectRef(String apiVersion, String kind, String namespace, String name, String uid) {
    @Override
    public String toString() {
        return kind + " " + (namespace.isEmpty() ? name : namespace + "/" + name);
    }
}
