package dev.foghorn.protocol.liveness;

/** The elections, as {@link Membership} sees them. */
public interface Observer {
    /** Some peer's presence or condition changed, or our own, or our {@link Footing}. */
    void membershipChanged();

    void claimChanged(Claim claim, long now);

    /** The host is missing its probes. If its speaker can be heard on the LAN, now is the time to find out. */
    void suspected(Peer peer, long now);
}
