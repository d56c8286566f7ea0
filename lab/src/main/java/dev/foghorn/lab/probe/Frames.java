package dev.foghorn.lab.probe;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.lab.host.Link;
import dev.foghorn.lab.probe.Claim.Operation;
import dev.foghorn.lab.probe.Question.Sender;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Ethernet frames of ARP (RFC 826) and Neighbor Discovery (RFC 4861). */
final class Frames {
    static final short ETHERTYPE_ARP = 0x0806;
    static final short ETHERTYPE_IPV6 = (short) 0x86DD;
    static final int MAX_LENGTH = 1514;

    /** Hardware type 1, protocol type 0x0800, and address lengths 6 and 4. */
    private static final long ARP_FOR_IPV4_ON_ETHERNET = 0x0001_0800_06_04L;

    private static final int ARP_LENGTH = 28;
    private static final int IPV6_HEADER_LENGTH = 40;
    private static final byte ICMPV6 = 58;
    private static final byte ON_LINK_HOP_LIMIT = (byte) 255;
    private static final byte SOLICITATION = (byte) 135;
    private static final byte ADVERTISEMENT = (byte) 136;

    /** An advertisement's type, code, checksum, flags, target and one option. */
    private static final int ADVERTISEMENT_LENGTH = 32;

    // An option's type, then its length in units of eight bytes.
    private static final short SOURCE_LINK_LAYER_OPTION = 0x01_01;
    private static final short TARGET_LINK_LAYER_OPTION = 0x02_01;

    private Frames() {}

    static ByteBuffer encode(Question question, Link from) {
        var family = question.address().family();
        IpAddress source =
                question.sender() == Sender.WITHOUT_ADDRESS ? IpAddress.unspecified(family) : from.address(family);
        return switch (family) {
            case IPV4 -> arpRequest(question, from.mac(), source);
            case IPV6 -> solicitation(question, from.mac(), source);
        };
    }

    /** Finds no claim in a frame that a host would discard, such as one with a wrong checksum or hop limit. */
    static Optional<Claim> decode(ByteBuffer frame) {
        Mac destination = Mac.read(frame);
        Mac source = Mac.read(frame);
        return switch (frame.getShort()) {
            case ETHERTYPE_ARP -> arp(source, destination, frame.slice());
            case ETHERTYPE_IPV6 -> advertisement(source, destination, frame.slice());
            default -> Optional.empty();
        };
    }

    private static ByteBuffer arpRequest(Question question, Mac mac, IpAddress source) {
        ByteBuffer frame = ethernet(question.unicastTo().orElse(Mac.BROADCAST), mac, ETHERTYPE_ARP);
        frame.putLong(ARP_FOR_IPV4_ON_ETHERNET << Short.SIZE | 1);
        mac.writeTo(frame);
        source.writeTo(frame);
        new Mac(0).writeTo(frame);
        return question.address().writeTo(frame).flip();
    }

    private static Optional<Claim> arp(Mac source, Mac destination, ByteBuffer packet) {
        if (packet.remaining() < ARP_LENGTH) {
            return Optional.empty();
        }
        long header = packet.getLong();
        short operation = (short) header;
        if (header >>> Short.SIZE != ARP_FOR_IPV4_ON_ETHERNET || (operation != 1 && operation != 2)) {
            return Optional.empty();
        }
        return Optional.of(new Claim.Arp(
                source,
                destination,
                operation == 1 ? Operation.REQUEST : Operation.REPLY,
                Mac.read(packet),
                IpAddress.read(IPV4, packet),
                Mac.read(packet),
                IpAddress.read(IPV4, packet)));
    }

    private static ByteBuffer solicitation(Question question, Mac mac, IpAddress source) {
        IpAddress target = question.address();
        IpAddress destination = question.unicastTo().isPresent() ? target : solicitedNodeGroup(target);
        Mac groupMac = new Mac(0x3333_0000_0000L | (destination.low() & 0xFFFF_FFFFL));

        var message = ByteBuffer.allocate(MAX_LENGTH).put(SOLICITATION).put(new byte[7]);
        target.writeTo(message);
        if (question.sender() == Sender.NAMED) {
            mac.writeTo(message.putShort(SOURCE_LINK_LAYER_OPTION));
        }
        message.flip().putShort(2, checksum(source, destination, message));

        ByteBuffer frame = ethernet(question.unicastTo().orElse(groupMac), mac, ETHERTYPE_IPV6);
        frame.putInt(6 << 28).putShort((short) message.limit()).put(ICMPV6).put(ON_LINK_HOP_LIMIT);
        source.writeTo(frame);
        return destination.writeTo(frame).put(message).flip();
    }

    private static Optional<Claim> advertisement(Mac ethernetSource, Mac ethernetDestination, ByteBuffer packet) {
        if (packet.remaining() != IPV6_HEADER_LENGTH + ADVERTISEMENT_LENGTH
                || packet.get(0) >> 4 != 6
                || packet.getShort(4) != ADVERTISEMENT_LENGTH
                || packet.get(6) != ICMPV6
                || packet.get(7) != ON_LINK_HOP_LIMIT) {
            return Optional.empty();
        }
        IpAddress source = IpAddress.read(IPV6, packet.position(8));
        IpAddress destination = IpAddress.read(IPV6, packet);
        ByteBuffer message = packet.slice();
        if (message.get(0) != ADVERTISEMENT
                || message.get(1) != 0
                || checksum(source, destination, message) != 0
                || message.getShort(24) != TARGET_LINK_LAYER_OPTION) {
            return Optional.empty();
        }
        byte flags = message.get(4);
        return Optional.of(new Claim.NeighborAdvertisement(
                ethernetSource,
                ethernetDestination,
                source,
                destination,
                (flags & 0x80) != 0,
                (flags & 0x40) != 0,
                (flags & 0x20) != 0,
                IpAddress.read(IPV6, message.position(8)),
                Mac.read(message.position(26))));
    }

    private static IpAddress solicitedNodeGroup(IpAddress address) {
        IpAddress prefix = IpAddress.of("ff02::1:ff00:0");
        return new IpAddress(IPV6, prefix.high(), prefix.low() | (address.low() & 0xFF_FFFF));
    }

    private static ByteBuffer ethernet(Mac destination, Mac source, short type) {
        return source.writeTo(destination.writeTo(ByteBuffer.allocate(MAX_LENGTH)))
                .putShort(type);
    }

    /** RFC 4443 §2.3. It is zero for a message whose checksum field is right. */
    private static short checksum(IpAddress source, IpAddress destination, ByteBuffer message) {
        var summed = destination.writeTo(source.writeTo(ByteBuffer.allocate(MAX_LENGTH)));
        summed.putInt(message.limit()).putInt(ICMPV6).put(message.duplicate()).flip();
        long sum = 0;
        while (summed.hasRemaining()) {
            sum += summed.getChar();
        }
        return (short) ~(1 + (sum - 1) % 0xFFFF);
    }
}
