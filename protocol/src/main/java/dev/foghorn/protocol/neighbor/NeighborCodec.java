package dev.foghorn.protocol.neighbor;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Turns Ethernet frames into {@link NeighborMessage}s and back. */
public final class NeighborCodec {
    static final int ETHERNET_HEADER_BYTES = 14;

    private NeighborCodec() {}

    /** Reads a frame that starts at position 0. Returns null for one that is malformed or of no interest. */
    public static @Nullable NeighborMessage decode(ByteBuffer frame) {
        if (frame.remaining() < ETHERNET_HEADER_BYTES) {
            return null;
        }
        Mac destination = Mac.read(frame);
        Mac source = Mac.read(frame);
        return switch (frame.getShort()) {
            case Arp.ETHER_TYPE -> Arp.decode(destination, source, frame);
            case Ndp.ETHER_TYPE -> Ndp.decode(source, frame);
            default -> null;
        };
    }

    /** Overwrites the buffer, and leaves it ready to send. */
    public static ByteBuffer encode(NeighborMessage message, ByteBuffer frame) {
        frame.clear();
        if (message.address().family() == Family.IPV4) {
            Arp.encode(message, frame);
        } else {
            Ndp.encode(message, frame);
        }
        return frame.flip();
    }

    /** The multicast group where questions about an IPv6 address arrive (RFC 4291 §2.7.1). */
    public static IpAddress solicitedNodeGroup(IpAddress address) {
        return new IpAddress(Family.IPV6, Ndp.LINK_LOCAL_MULTICAST, 0x1_FF00_0000L | (address.low() & 0xFF_FFFF));
    }

    static void putEthernetHeader(ByteBuffer frame, Mac destination, Mac source, short etherType) {
        source.writeTo(destination.writeTo(frame)).putShort(etherType);
    }
}
