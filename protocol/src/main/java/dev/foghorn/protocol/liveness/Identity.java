package dev.foghorn.protocol.liveness;

import java.time.Instant;

/**
 * Who this speaker is.
 *
 * @param livenessOn whether speakers talk to each other at all
 * @param clockStart the wall-clock time at which the caller's clock read zero. Nothing but the order of two conflicting
 *     claims depends on it, so the nodes' clocks need not agree.
 */
public record Identity(String node, Pace pace, boolean livenessOn, Instant clockStart) {}
