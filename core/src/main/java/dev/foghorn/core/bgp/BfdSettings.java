package dev.foghorn.core.bgp;

/**
 * A BFDProfile, with its defaults filled in. Intervals are in milliseconds.
 *
 * @param echoInterval 0 if echo is off
 * @param minimumTtl for multihop sessions
 */
public record BfdSettings(
        int receiveInterval, int transmitInterval, int multiplier, int echoInterval, boolean passive, int minimumTtl) {}
