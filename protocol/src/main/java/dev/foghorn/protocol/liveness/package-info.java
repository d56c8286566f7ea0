/**
 * How speakers tell a dead host from a stalled process, without the API server.
 *
 * <p>Two questions are asked of every other node. <em>Is its speaker there?</em> A {@link
 * dev.foghorn.protocol.liveness.Conversation} answers that with BFD, in authenticated packets that also carry the
 * speaker's links and the addresses that it holds. <em>Is its host there?</em> From the first missed beat, a {@link
 * dev.foghorn.protocol.liveness.HostWatch} sends ICMP echoes, which the kernel answers through pauses and restarts.
 * {@link dev.foghorn.protocol.liveness.Peer} turns the answers into a {@link dev.foghorn.protocol.liveness.Presence}.
 *
 * <p>A third question guards both: <em>are we the ones cut off?</em> See {@link
 * dev.foghorn.protocol.liveness.Witnesses}.
 *
 * <p>Each node is watched closely by three others, its neighbours on a ring, who raise the alarm for the rest. All
 * other pairs talk slowly, so the packets per node stay level as the cluster grows.
 */
@NullMarked
package dev.foghorn.protocol.liveness;

import org.jspecify.annotations.NullMarked;
