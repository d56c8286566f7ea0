package dev.foghorn.protocol.neighbor;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.protocol.neighbor.NeighborMessage.Announcement;
import dev.foghorn.protocol.neighbor.NeighborMessage.Answer;
import dev.foghorn.protocol.neighbor.NeighborMessage.Question;
import dev.foghorn.protocol.neighbor.NeighborMessage.Station;
import dev.foghorn.protocol.wire.InternetChecksum;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Neighbor Solicitations and Advertisements (RFC 4861 §4.3, §4.4).
 *
 * <pre>
 * | version, class, flow 4 | length 2 | next header 1 | hop limit 1 | source 16 | destination 16 |
 * | type 1 | code 1 | checksum 2 | flags 4 | target 16 | options: kind 1, length in 8s 1, value |
 * </pre>
 */
final class Ndp {
    static final short ETHER_TYPE = (short) 0x86DD;
    static final long LINK_LOCAL_MULTICAST = 0xFF02L << 48;

    private static final int ADDRESSES_AT = NeighborCodec.ETHERNET_HEADER_BYTES + 8;
    private static final int ICMP_AT = ADDRESSES_AT + 32;
    private static final int ICMP_BYTES = 24;
    private static final int OPTION_UNIT = 8;
    private static final int VERSION = 6;
    private static final int ICMPV6 = 58;
    // §7.1: any lower hop limit means that a router forwarded the message from another link.
    private static final short ICMPV6_FROM_THIS_LINK = (short) (ICMPV6 << Byte.SIZE | 255);
    private static final short SOLICITATION = (short) (135 << Byte.SIZE);
    private static final short ADVERTISEMENT = (short) (136 << Byte.SIZE);
    private static final int SOLICITED = 1 << 30;
    private static final int OVERRIDE = 1 << 29;
    private static final byte SOURCE_MAC = 1;
    private static final byte TARGET_MAC = 2;
    private static final IpAddress ALL_NODES = new IpAddress(Family.IPV6, LINK_LOCAL_MULTICAST, 1);

    private Ndp() {}

    static @Nullable NeighborMessage decode(Mac source, ByteBuffer frame) {
        if (frame.limit() < ICMP_AT + ICMP_BYTES || frame.getInt() >>> 28 != VERSION) {
            return null;
        }
        int end = ICMP_AT + Short.toUnsignedInt(frame.getShort());
        if (end < ICMP_AT + ICMP_BYTES
                || end > frame.limit()
                || frame.getShort() != ICMPV6_FROM_THIS_LINK
                || checksum(frame, end) != 0) {
            return null;
        }
        var sender = new Station(source, IpAddress.read(Family.IPV6, frame.limit(end)));
        IpAddress destination = IpAddress.read(Family.IPV6, frame);
        short typeAndCode = frame.getShort();
        int flags = frame.position(frame.position() + Short.BYTES).getInt();
        IpAddress target = IpAddress.read(Family.IPV6, frame);
        // §4.3 lets a unicast solicitation leave its option out; the frame itself then says where the sender is.
        Mac mac = macOption(frame, typeAndCode == SOLICITATION ? SOURCE_MAC : TARGET_MAC, source);
        // With no source, this is duplicate address detection, which has nobody to reply to.
        if (mac == null || mac.isGroup() || sender.ip().isUnspecified()) {
            return null;
        }
        return switch (typeAndCode) {
            case SOLICITATION -> new Question(sender, target, mac);
            case ADVERTISEMENT ->
                (flags & SOLICITED) == 0
                        ? new Announcement(sender, target, mac, false)
                        : new Answer(sender, target, mac, new Station(Mac.read(frame.rewind()), destination));
            default -> null;
        };
    }

    /** Returns null if the options are malformed. */
    private static @Nullable Mac macOption(ByteBuffer options, byte wanted, Mac ifAbsent) {
        Mac found = ifAbsent;
        while (options.remaining() >= OPTION_UNIT) {
            int start = options.position();
            byte kind = options.get();
            int length = Byte.toUnsignedInt(options.get()) * OPTION_UNIT;
            if (length == 0 || start + length > options.limit()) {
                return null;
            }
            if (kind == wanted) {
                found = Mac.read(options);
            }
            options.position(start + length);
        }
        return options.hasRemaining() ? null : found;
    }

    static void encode(NeighborMessage message, ByteBuffer frame) {
        switch (message) {
            case Question question -> {
                Station group = multicast(NeighborCodec.solicitedNodeGroup(question.address()));
                put(frame, message, group, SOLICITATION, 0, question.replyTo());
            }
            // §7.2.8: an answer for an address that is not the host's own leaves Override clear.
            case Answer answer -> put(frame, message, answer.asker(), ADVERTISEMENT, SOLICITED, answer.holder());
            // §7.2.5: without Override, a neighbor keeps the MAC that it has, which is the old holder's.
            case Announcement news -> put(frame, message, multicast(ALL_NODES), ADVERTISEMENT, OVERRIDE, news.holder());
        }
    }

    private static void put(ByteBuffer frame, NeighborMessage message, Station to, short type, int flags, Mac option) {
        NeighborCodec.putEthernetHeader(frame, to.mac(), message.sender().mac(), ETHER_TYPE);
        frame.putInt(VERSION << 28).putShort((short) (ICMP_BYTES + OPTION_UNIT)).putShort(ICMPV6_FROM_THIS_LINK);
        to.ip().writeTo(message.sender().ip().writeTo(frame));
        message.address().writeTo(frame.putShort(type).putShort((short) 0).putInt(flags));
        option.writeTo(frame.put(type == SOLICITATION ? SOURCE_MAC : TARGET_MAC).put((byte) 1));
        frame.putShort(ICMP_AT + 2, checksum(frame, frame.position()));
    }

    /** RFC 2464 §7. */
    private static Station multicast(IpAddress group) {
        return new Station(new Mac(0x3333_0000_0000L | (group.low() & 0xFFFF_FFFFL)), group);
    }

    /** The pseudo-header of RFC 8200 §8.1 is the two addresses, which lie just before the message, and two numbers. */
    private static short checksum(ByteBuffer frame, int end) {
        return InternetChecksum.of(frame, ADDRESSES_AT, end, (long) end - ICMP_AT + ICMPV6);
    }
}
