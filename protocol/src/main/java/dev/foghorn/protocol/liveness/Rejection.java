package dev.foghorn.protocol.liveness;

/** Why a liveness packet was ignored. */
public enum Rejection {
    MALFORMED,
    /** It was signed with none of our keys, or for another node. */
    FORGED,
    /** It is no newer than one that we have had. */
    REPLAYED,
    /** It is from a run of a speaker that has not proved itself to us: a first greeting, or an old recording. */
    UNPROVEN
}
