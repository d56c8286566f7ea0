package dev.foghorn.linux;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** UDP datagrams or ICMP echo messages, of one family. */
public final class DatagramSocket extends IpSocket {
    private static final int IPPROTO_ICMP = 1;
    private static final int SOL_RAW = 255;
    private static final int IPV6_V6ONLY = 26;
    private static final int ICMP_FILTER = 1;
    private static final int ECHO_REPLY = 0;
    private static final int ECHO_REPLY_V6 = 129;

    private final boolean hearsIpHeader;

    private DatagramSocket(String kind, Endpoint local, int type, int protocol) throws SystemCallException {
        super(kind, local.address().family(), type, protocol);
        hearsIpHeader = protocol == IPPROTO_ICMP;
        setUp(() -> {
            growBuffers();
            markAsNetworkControl();
            if (type == SOCK_RAW) {
                hearOnlyEchoReplies();
            } else if (family == Family.IPV6) {
                set("keep to IPv6", IPPROTO_IPV6, IPV6_V6ONLY, 1);
            }
            bind("listen on " + local, local.writeTo(other));
        });
    }

    public static DatagramSocket udp(Endpoint local) throws SystemCallException {
        return new DatagramSocket("a UDP socket", local, SOCK_DGRAM, 0);
    }

    /** Sends ICMP messages and hears echo replies. Ports are 0. The kernel fills in the checksum for IPv6 only. */
    public static DatagramSocket echo(Family family) throws SystemCallException {
        var anywhere = new Endpoint(IpAddress.unspecified(family), 0);
        return new DatagramSocket(
                "an ICMP socket", anywhere, SOCK_RAW, family == Family.IPV4 ? IPPROTO_ICMP : IPPROTO_ICMPV6);
    }

    private void hearOnlyEchoReplies() throws SystemCallException {
        if (family == Family.IPV4) {
            // A set bit blocks the ICMP type of its number.
            set("filter ICMP", SOL_RAW, ICMP_FILTER, ~(1 << ECHO_REPLY));
        } else {
            hearOnlyIcmpV6(ECHO_REPLY_V6);
        }
    }

    /** Sends a direct buffer's remaining bytes. Returns false if the kernel would not take them, for want of a route, say. */
    public boolean send(ByteBuffer payload, Endpoint to) {
        return sendDatagram(payload, to);
    }

    /** Fills a direct buffer with the next payload, ready to be read, and returns its sender; null if none is waiting. */
    public @Nullable Endpoint receive(ByteBuffer payload) {
        if (receiveFrom(payload, other) < 0) {
            return null;
        }
        if (hearsIpHeader) {
            payload.position((payload.get(0) & 0x0F) * Integer.BYTES);
        }
        return Endpoint.read(family, other);
    }
}
