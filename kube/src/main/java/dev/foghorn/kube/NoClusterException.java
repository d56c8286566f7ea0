package dev.foghorn.kube;

/** There is no usable description of a cluster to connect to. The message is one line for the user. */
public final class NoClusterException extends RuntimeException {
    private static final long serialVersionUID = 1;

    NoClusterException(String message) {
        super(message);
    }
}
