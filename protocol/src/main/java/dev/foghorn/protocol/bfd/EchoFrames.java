package dev.foghorn.protocol.bfd;

import static dev.foghorn.core.address.Family.IPV4;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.protocol.wire.InternetChecksum;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Echo packets over IPv4 and Ethernet (RFC 5881 §4). One is addressed from us to us, and handed to the router's MAC, so
 * it can only be sent and heard below the kernel's IP stack. The MACs are learnt from the router's control packets.
 *
 * <pre>
 * | Ethernet 14 | IPv4 20: TTL at 8, checksum at 10, addresses at 12 | UDP 8: ports, length, checksum | token 8 |
 * </pre>
 */
public final class EchoFrames {
    public static final int PORT = 3785;

    private static final int IP_AT = 14;
    private static final int UDP_AT = IP_AT + 20;
    private static final int TOKEN_AT = UDP_AT + 8;
    private static final int END = TOKEN_AT + Long.BYTES;
    private static final short ETHER_TYPE = 0x0800;
    private static final short PLAIN_HEADER_FOR_NETWORK_CONTROL = 0x45C0;
    private static final int DONT_FRAGMENT = 0x4000;
    private static final byte TTL = (byte) 255;
    private static final byte UDP = 17;

    private record Macs(Mac ours, Mac routers) {}

    private final IpAddress local;
    private final IpAddress router;
    private @Nullable Macs macs;

    public EchoFrames(IpAddress local, IpAddress router) {
        this.local = local;
        this.router = router;
    }

    /** Reads a UDP frame with no IP options, which starts at position 0. Returns the token of an echo of ours. */
    public OptionalLong read(ByteBuffer frame) {
        if (frame.limit() < END) {
            return OptionalLong.empty();
        }
        var ends = new Macs(Mac.read(frame), Mac.read(frame));
        IpAddress source = IpAddress.read(IPV4, frame.position(IP_AT + 12));
        if (!IpAddress.read(IPV4, frame).equals(local)) {
            return OptionalLong.empty();
        }
        int port = frame.getShort(UDP_AT + 2);
        if (port == BfdMonitor.SINGLE_HOP_PORT && source.equals(router) && frame.get(IP_AT + 8) == TTL) {
            macs = ends;
        }
        return port == PORT && source.equals(local) ? OptionalLong.of(frame.getLong(TOKEN_AT)) : OptionalLong.empty();
    }

    /** Overwrites the buffer and leaves it ready to send. Returns false while the router's MAC is unknown. */
    public boolean write(long token, ByteBuffer frame) {
        if (macs == null) {
            return false;
        }
        macs.ours.writeTo(macs.routers.writeTo(frame.clear())).putShort(ETHER_TYPE);
        frame.putShort(PLAIN_HEADER_FOR_NETWORK_CONTROL)
                .putShort((short) (END - IP_AT))
                .putInt(DONT_FRAGMENT);
        local.writeTo(local.writeTo(frame.put(TTL).put(UDP).putShort((short) 0)));
        // IPv4 lets UDP go without a checksum, and a damaged token matches nothing.
        frame.putShort((short) PORT)
                .putShort((short) PORT)
                .putShort((short) (END - UDP_AT))
                .putShort((short) 0);
        frame.putLong(token)
                .putShort(IP_AT + 10, InternetChecksum.of(frame, IP_AT, UDP_AT, 0))
                .flip();
        return true;
    }
}
