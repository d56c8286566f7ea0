package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.link.Link;
import dev.foghorn.protocol.liveness.Membership;
import dev.foghorn.protocol.liveness.Peer;
import dev.foghorn.protocol.neighbor.NeighborMessage;
import dev.foghorn.protocol.neighbor.NeighborMessage.Answer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Learns the MAC of a node that has neither spoken to us nor published its links, by asking for its own address.
 * Without that we could not tell its claims on the LAN from a stranger's.
 */
final class Introductions {
    private static final long FIRST_AFTER = millis(500);
    private static final long SLOWEST = seconds(5);

    private final Membership membership;
    private final OwnLinks links;
    private final Layer2Outputs outputs;
    private final Map<IpAddress, Peer> asked = new HashMap<>();
    private long interval;
    private long nextAt = NEVER;

    Introductions(Membership membership, OwnLinks links, Layer2Outputs outputs) {
        this.membership = membership;
        this.links = links;
        this.outputs = outputs;
    }

    void rosterChanged(long now) {
        interval = FIRST_AFTER;
        nextAt = Math.min(nextAt, now + FIRST_AFTER);
    }

    /** Any frame that the node sends from its own address will do. */
    void overhear(int linkIndex, NeighborMessage message) {
        Peer peer = asked.get(
                message instanceof Answer ? message.address() : message.sender().ip());
        Link own = links.link(linkIndex);
        if (peer != null
                && own != null
                && peer.member().address().filter(own::reaches).isPresent()) {
            peer.seenOn(new Link(own.name(), message.sender().mac(), Link.State.UP, own.families(), own.subnets()));
        }
    }

    /** Returns the next deadline. */
    long advance(long now) {
        if (now >= nextAt) {
            asked.clear();
            for (Peer peer : membership.peers()) {
                if (!peer.hasBeenHeard() && peer.condition().links().isEmpty()) {
                    peer.member().address().ifPresent(address -> asked.put(address, peer));
                }
            }
            links.outlets(List.copyOf(asked.keySet()), (link, address) -> link.reaches(address) ? link.mac() : null)
                    .forEach(outlet -> outputs.sendFrame(outlet.link(), outlet.question()));
            nextAt = asked.isEmpty() ? NEVER : now + interval;
            interval = Math.min(2 * interval, SLOWEST);
        }
        return nextAt;
    }
}
