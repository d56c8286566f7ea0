package dev.foghorn.protocol.liveness;

/** What an operator may want to know of another node. */
public sealed interface PeerNews {
    String node();

    record Changed(String node, Presence from, Presence to) implements PeerNews {}

    /** Its speaker is heard, but its host ignores ICMP echo. */
    record IgnoresProbes(String node) implements PeerNews {}

    /** It answers ICMP echo again. */
    record AnswersProbes(String node) implements PeerNews {}

    /** It has been {@link Presence#MUFFLED} for too long to be a passing fault. */
    record PortBlocked(String node) implements PeerNews {}
}
