/**
 * Connects BGP and BFD to the cluster and to sockets.
 *
 * <p>{@link dev.foghorn.app.bgp.Advertiser} runs on the speaker's coordinator thread: it plans routes and writes status.
 * Everything else runs on the BGP loop, a thread that exists only once some BGPPeer has selected this node. The two
 * share nothing but immutable messages, and the loop never waits for the API server. It is given its first peers only
 * with a complete plan, so an End-of-RIB marker (RFC 4724) can never follow a partial one.
 */
@NullMarked
package dev.foghorn.app.bgp;

import org.jspecify.annotations.NullMarked;
