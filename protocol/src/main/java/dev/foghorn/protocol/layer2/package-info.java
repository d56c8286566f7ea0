/**
 * A speaker's whole layer 2 behaviour, as one state machine: {@link dev.foghorn.protocol.layer2.Layer2Speaker}. It is
 * given plans, packets and the time, and acts through {@link dev.foghorn.protocol.layer2.Layer2Outputs}. The packet loop
 * and the simulation drive the same code.
 *
 * <p>Each speaker decides alone, from the same ranking. Four rules keep their decisions together even when their plans
 * differ for a while:
 *
 * <ol>
 *   <li>Nobody takes an address from a speaker that it can hear, unless that speaker offers it. The holder goes on
 *       answering until its successor has claimed it.
 *   <li>A vacant address goes to the first in rank. If that one does not step up, the next does, a little later.
 *   <li>When two claim one address, both apply an order that needs no plan, and the winner announces again.
 *   <li>Before an address is taken from a live host, it is asked for on the LAN. Its holder would defend it.
 * </ol>
 */
@NullMarked
package dev.foghorn.protocol.layer2;

import org.jspecify.annotations.NullMarked;
