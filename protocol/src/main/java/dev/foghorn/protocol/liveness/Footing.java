package dev.foghorn.protocol.liveness;

/** How far a speaker can trust its own view of who is dead. */
public enum Footing {
    SURE,
    /** Nobody at all answers. The others may really be dead, so it acts, but provisionally. */
    ALONE,
    /** It is probably the one cut off, or has only just come back, and takes nothing. */
    UNSURE
}
