package dev.foghorn.core.election;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.link.Link;
import java.util.List;
import java.util.Optional;

/**
 * What the API server says of a node that runs a speaker, or did so lately.
 *
 * @param address where its speaker listens to the others
 * @param hasPod whether a speaker Pod exists for it now
 * @param ready its Node's Ready condition
 * @param links as its speaker last published them; what the speaker itself says is fresher
 */
public record Member(
        String node,
        Optional<IpAddress> address,
        boolean hasPod,
        boolean ready,
        boolean draining,
        boolean controlPlane,
        List<Link> links) {
    /** A speaker that we have heard from, though the API server has not mentioned it. */
    public static Member unlisted(String node, Optional<IpAddress> address) {
        return new Member(node, address, false, true, false, false, List.of());
    }
}
