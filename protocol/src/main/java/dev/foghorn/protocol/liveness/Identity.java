package dev.foghorn.protocol.liveness;

/**
 * Who this speaker is.
 *
 * @param livenessOn whether speakers talk to each other at all
 */
public record Identity(String node, Pace pace, boolean livenessOn) {}
