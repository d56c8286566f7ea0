/**
 * {@code foghorn speaker}, wired by hand. Three threads each own their state, and pass immutable values.
 *
 * <pre>
 *  watches ──> Coordinator ── plan changes, roster ──> PacketLoop <── links ── LinkKeeper <── netlink
 *  statuses, Events <──┘ <──── outcomes, attendance ─────┘    └── IPv6 addresses ──> └──> multicast groups
 * </pre>
 *
 * The packet loop never waits for the API server, the log, a lock or a system call that can sleep.
 */
@NullMarked
package dev.foghorn.app.speaker;

import org.jspecify.annotations.NullMarked;
