/**
 * Bidirectional Forwarding Detection (RFC 5880) in asynchronous mode.
 *
 * <p>{@link dev.foghorn.protocol.bfd.BfdSession} knows nothing of transport or authentication: the caller feeds it packets and the
 * time, and sends what it returns. Speakers run it with each other. {@link dev.foghorn.protocol.bfd.BfdMonitor} adds what a
 * session with a router needs: the TTL rules of RFC 5881 and 5883, the passive role, the Echo function, and RFC 5882's
 * view of which changes of state mean that the path has failed.
 */
@NullMarked
package dev.foghorn.protocol.bfd;

import org.jspecify.annotations.NullMarked;
