/**
 * The values that BGP configuration, route planning and the protocol share: AS numbers (RFC 6793), communities (RFC
 * 1997, RFC 8092), the attributes of a route, and the settings of a session.
 *
 * <p>The settings are split by what an edit costs. Two {@link dev.foghorn.core.bgp.SessionSettings} that differ need a
 * new TCP connection. Everything else in a {@link dev.foghorn.core.bgp.Neighbor} can change under a live session.
 */
@NullMarked
package dev.foghorn.core.bgp;

import org.jspecify.annotations.NullMarked;
