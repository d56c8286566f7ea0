package dev.foghorn.protocol.neighbor;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.protocol.neighbor.NeighborMessage.Announcement;
import dev.foghorn.protocol.neighbor.NeighborMessage.Answer;
import dev.foghorn.protocol.neighbor.NeighborMessage.Question;
import dev.foghorn.protocol.neighbor.NeighborMessage.Station;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * ARP for IPv4 on Ethernet (RFC 826).
 *
 * <pre>
 * | hardware 2 | protocol 2 | lengths 1+1 | operation 2 | sender MAC 6, IP 4 | target MAC 6, IP 4 |
 * </pre>
 */
final class Arp {
    static final short ETHER_TYPE = 0x0806;

    private static final int BYTES = 28;
    private static final int SHORTEST_FRAME_BYTES = 60;
    private static final short ETHERNET = 1;
    private static final short IEEE_802 = 6;
    private static final int IPV4_AND_LENGTHS = 0x0800_06_04;
    private static final short REQUEST = 1;
    private static final short REPLY = 2;
    private static final Mac UNKNOWN = new Mac(0);

    private Arp() {}

    static @Nullable NeighborMessage decode(Mac destination, Mac source, ByteBuffer packet) {
        if (packet.remaining() < BYTES) {
            return null;
        }
        short hardware = packet.getShort();
        if ((hardware != ETHERNET && hardware != IEEE_802) || packet.getInt() != IPV4_AND_LENGTHS) {
            return null;
        }
        short operation = packet.getShort();
        Station speaker = readStation(packet);
        Station target = readStation(packet);
        if ((operation != REQUEST && operation != REPLY) || speaker.mac().isGroup()) {
            return null;
        }
        var sender = new Station(source, speaker.ip());
        boolean gratuitous =
                operation == REPLY ? destination.isGroup() : speaker.ip().equals(target.ip());
        if (gratuitous) {
            return new Announcement(sender, speaker.ip(), speaker.mac(), operation == REPLY);
        }
        return operation == REQUEST
                ? new Question(sender, target.ip(), speaker.mac())
                : new Answer(sender, speaker.ip(), speaker.mac(), target);
    }

    static void encode(NeighborMessage message, ByteBuffer frame) {
        Mac destination = message instanceof Answer answer ? answer.asker().mac() : Mac.BROADCAST;
        NeighborCodec.putEthernetHeader(frame, destination, message.sender().mac(), ETHER_TYPE);
        frame.putShort(ETHERNET).putInt(IPV4_AND_LENGTHS);
        switch (message) {
            case Question(Station sender, IpAddress address, Mac replyTo) ->
                put(frame, REQUEST, new Station(replyTo, sender.ip()), new Station(UNKNOWN, address));
            case Answer(Station _, IpAddress address, Mac holder, Station asker) ->
                put(frame, REPLY, new Station(holder, address), asker);
            case Announcement(Station _, IpAddress address, Mac holder, boolean asReply) ->
                put(
                        frame,
                        asReply ? REPLY : REQUEST,
                        new Station(holder, address),
                        new Station(Mac.BROADCAST, address));
        }
        // Virtual links do not pad, and some receivers drop a runt.
        while (frame.position() < SHORTEST_FRAME_BYTES) {
            frame.put((byte) 0);
        }
    }

    private static Station readStation(ByteBuffer packet) {
        return new Station(Mac.read(packet), IpAddress.read(Family.IPV4, packet));
    }

    private static void put(ByteBuffer frame, short operation, Station sender, Station target) {
        sender.ip().writeTo(sender.mac().writeTo(frame.putShort(operation)));
        target.ip().writeTo(target.mac().writeTo(frame));
    }
}
