package dev.foghorn.core.election;

/** What a node's Service proxy says on its health port. */
public enum ProxyHealth {
    /** It has no such port, as with some CNIs that replace kube-proxy. */
    UNKNOWN,
    PASSING,
    /** It may only be restarting, and its rules outlive it. */
    FAILING,
    /** It has been failing for a long time. */
    FAILED
}
