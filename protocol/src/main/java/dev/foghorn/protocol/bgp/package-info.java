/**
 * A BGP speaker that announces and never learns.
 *
 * <p>It dials out and does not listen, so there is no Active state and no connection collision to resolve. It keeps no
 * route that it is sent: an UPDATE is checked for sound framing where it lies in the read buffer, and skipped. What
 * remains is {@link dev.foghorn.protocol.bgp.BgpSession}, the state machine, and {@link
 * dev.foghorn.protocol.bgp.AdjRibOut}, which compares what a peer is due with what it was sent. The comparison is made
 * only when the connection has room, so a slow peer gets the latest state and not a history, and memory is bounded by
 * the size of the table. Every step does a bounded amount of work, because BFD shares the thread.
 *
 * <ul>
 *   <li>RFC 4271: BGP-4. RFC 6286: identifiers. RFC 7607: AS 0. RFC 7606: which UPDATE errors end a session.
 *   <li>RFC 5492 and 9072: capabilities. RFC 2918: route refresh. RFC 6793: four-byte AS numbers.
 *   <li>RFC 4760 and 2545: IPv6 routes. RFC 8950: IPv4 routes with an IPv6 next hop.
 *   <li>RFC 1997, 4360 and 8092: communities. draft-ietf-idr-link-bandwidth.
 *   <li>RFC 4724: graceful restart, as the restarting speaker.
 *   <li>RFC 4486, 6608, 9003, 9384 and 9687: reasons for hanging up.
 * </ul>
 */
@NullMarked
package dev.foghorn.protocol.bgp;

import org.jspecify.annotations.NullMarked;
