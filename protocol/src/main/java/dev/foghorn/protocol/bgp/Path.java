package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.nio.ByteBuffer;

/**
 * All that an UPDATE says of its prefixes. Two routes with equal paths can share a message, and a change that leaves a
 * route's path equal need not be sent.
 *
 * @param attributes encoded, except for MP_REACH_NLRI
 */
record Path(Family family, IpAddress nextHop, ByteBuffer attributes) {
    /** Only IPv4 routes with an IPv4 next hop fit the fields of RFC 4271. */
    static boolean isClassic(Family family, IpAddress nextHop) {
        return family == IPV4 && nextHop.family() == IPV4;
    }
}
