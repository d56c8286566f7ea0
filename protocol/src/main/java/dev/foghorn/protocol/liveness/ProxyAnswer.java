package dev.foghorn.protocol.liveness;

/** The result of one request to a Service proxy's health port. */
public enum ProxyAnswer {
    HEALTHY,
    UNHEALTHY,
    NONE
}
