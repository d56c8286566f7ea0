package dev.foghorn.protocol.liveness;

/** What we make of another node. */
public enum Presence {
    /** Its speaker is heard, and we know what it holds. */
    PRESENT,
    /** Its speaker is quiet or starting, but the host is there and probably still forwards. */
    AWAY,
    /** Its liveness packets do not reach us, but it speaks ARP or NDP on the LAN. */
    MUFFLED,
    /** Its host is silent, but so is everyone else: we may be the ones cut off. */
    DOUBTED,
    /** Its host is silent while others are heard. */
    DEAD,
    /** Its host is there, but its speaker has been away for too long. */
    LAPSED;

    /** Whether its addresses are there for the taking. */
    public boolean isGone() {
        return this == DEAD || this == LAPSED;
    }
}
