package dev.foghorn.protocol.bfd;

/**
 * What one end asks for, in nanoseconds (RFC 5880 §4.1).
 *
 * @param transmit the shortest interval at which it wants to send
 * @param receive the shortest interval at which it can receive; 0 for not at all
 * @param echoReceive the same for echo packets
 * @param multiplier how many of its packets the other end may miss
 */
public record BfdTimers(long transmit, long receive, long echoReceive, int multiplier) {
    public BfdTimers withTransmit(long interval) {
        return new BfdTimers(interval, receive, echoReceive, multiplier);
    }

    public BfdTimers withReceive(long interval) {
        return new BfdTimers(transmit, interval, echoReceive, multiplier);
    }
}
