package dev.foghorn.core.cluster;

/** Something to tell the owner of an object. It becomes a Kubernetes Event. */
public record Notice(boolean warning, String reason, String message) {
    public static Notice normal(String reason, String message) {
        return new Notice(false, reason, message);
    }

    public static Notice warning(String reason, String message) {
        return new Notice(true, reason, message);
    }
}
