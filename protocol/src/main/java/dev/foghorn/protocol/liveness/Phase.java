package dev.foghorn.protocol.liveness;

/** How far a speaker has come since it started. */
public enum Phase {
    /** It has no plan yet. */
    BOOTING,
    /** It has a plan, and is finding out who holds what before it claims anything. */
    LISTENING,
    READY
}
