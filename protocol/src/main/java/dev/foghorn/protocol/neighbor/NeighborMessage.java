package dev.foghorn.protocol.neighbor;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;

/** What ARP and NDP can say about an address. */
public sealed interface NeighborMessage {
    /** Who sent the frame. Its IP address may be unspecified. */
    record Station(Mac mac, IpAddress ip) {}

    Station sender();

    /** The address that the message is about. */
    IpAddress address();

    /** "Who has this address?" A relay may want the answer at a MAC other than the sender's. */
    record Question(Station sender, IpAddress address, Mac replyTo) implements NeighborMessage {
        public Question(Station sender, IpAddress address) {
            this(sender, address, sender.mac());
        }

        public Answer answer(Station from, Mac holder) {
            return new Answer(from, address, holder, new Station(replyTo, sender.ip()));
        }
    }

    /** "It is at this MAC", to one asker. */
    record Answer(Station sender, IpAddress address, Mac holder, Station asker) implements NeighborMessage {}

    /** "It is at this MAC now", to everyone. ARP has a request form and a reply form; some devices heed only one. */
    record Announcement(Station sender, IpAddress address, Mac holder, boolean asReply) implements NeighborMessage {}
}
