package dev.foghorn.protocol.simulation;

/** Faults that can be planted between a speaker and its world, to show that each check can fail. */
enum Bug {
    NONE,
    /** Plans after the first never reach the packet loop. */
    PLAN_IS_NEVER_UPDATED,
    /** Probes are answered by the speaker, not the kernel, so a stalled process looks like a dead host. */
    PROBES_NEED_THE_PROCESS,
    STATUSES_ARE_NEVER_DELETED
}
