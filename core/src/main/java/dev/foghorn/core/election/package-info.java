/**
 * Which nodes may announce an address on the LAN, and in what order.
 *
 * <p>{@link dev.foghorn.core.election.Layer2Planner} turns what the API server says into {@link
 * dev.foghorn.core.election.SharingGroup}s, each with its candidates, or into the reason why a Service has none. That
 * half changes slowly. {@link dev.foghorn.core.election.Contender} adds what changes in milliseconds (links, the
 * Service proxy, who holds the address now) and gives the order.
 */
@NullMarked
package dev.foghorn.core.election;

import org.jspecify.annotations.NullMarked;
