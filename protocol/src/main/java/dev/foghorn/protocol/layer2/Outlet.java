package dev.foghorn.protocol.layer2;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.protocol.neighbor.NeighborMessage.Announcement;
import dev.foghorn.protocol.neighbor.NeighborMessage.Question;
import dev.foghorn.protocol.neighbor.NeighborMessage.Station;

/**
 * One address on one of our links.
 *
 * @param from that link's own MAC and address, which every frame we send carries
 * @param holder the MAC that we answer with: the link's own, or a stand-in's principal's
 */
record Outlet(IpAddress address, int link, Station from, Mac holder) {
    Announcement announcement(boolean asReply) {
        return new Announcement(from, address, holder, asReply);
    }

    Question question() {
        return new Question(from, address);
    }
}
