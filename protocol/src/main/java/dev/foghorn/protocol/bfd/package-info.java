/**
 * Bidirectional Forwarding Detection (RFC 5880) in asynchronous mode: the control packet and the session. It knows
 * nothing of transport or authentication; the caller feeds it packets and the time, and sends what it returns.
 */
@NullMarked
package dev.foghorn.protocol.bfd;

import org.jspecify.annotations.NullMarked;
