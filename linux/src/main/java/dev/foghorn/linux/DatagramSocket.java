package dev.foghorn.linux;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** UDP datagrams or ICMP echo messages, of one family. */
public final class DatagramSocket extends Socket {
    private static final int IPPROTO_IP = 0;
    private static final int IPPROTO_ICMP = 1;
    private static final int IPPROTO_IPV6 = 41;
    private static final int IPPROTO_ICMPV6 = 58;
    private static final int SOL_RAW = 255;
    private static final int IP_TOS = 1;
    private static final int IPV6_V6ONLY = 26;
    private static final int IPV6_TCLASS = 67;
    private static final int ICMP_FILTER = 1;
    private static final int ECHO_REPLY = 0;
    private static final int ECHO_REPLY_V6 = 129;
    private static final int DSCP_NETWORK_CONTROL = 0xC0;

    private final Family family;
    private final boolean hearsIpHeader;
    private final ByteBuffer other = Libc.struct(Endpoint.MAX_BYTES);

    private DatagramSocket(String kind, Endpoint local, int type, int protocol) throws SystemCallException {
        super(kind, Endpoint.domain(local.address().family()), type, protocol);
        family = local.address().family();
        hearsIpHeader = protocol == IPPROTO_ICMP;
        setUp(() -> {
            growBuffers();
            // Queues that honour the mark let these packets past a congested link.
            if (family == Family.IPV4) {
                set("mark packets", IPPROTO_IP, IP_TOS, DSCP_NETWORK_CONTROL);
            } else {
                set("mark packets", IPPROTO_IPV6, IPV6_TCLASS, DSCP_NETWORK_CONTROL);
            }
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

    /** In both filters, a set bit blocks the ICMP type of its number. */
    private void hearOnlyEchoReplies() throws SystemCallException {
        if (family == Family.IPV4) {
            set("filter ICMP", SOL_RAW, ICMP_FILTER, ~(1 << ECHO_REPLY));
            return;
        }
        ByteBuffer blocked = Libc.struct(256 / Byte.SIZE);
        for (int word = 0; blocked.hasRemaining(); word++) {
            blocked.putInt(word == ECHO_REPLY_V6 / Integer.SIZE ? ~(1 << (ECHO_REPLY_V6 % Integer.SIZE)) : ~0);
        }
        set("filter ICMPv6", IPPROTO_ICMPV6, ICMP_FILTER, blocked.flip());
    }

    /** Sends a direct buffer's remaining bytes. Returns false if the kernel would not take them, for want of a route, say. */
    public boolean send(ByteBuffer payload, Endpoint to) {
        return to.address().family() == family && sendTo(payload, to.writeTo(other)) >= 0;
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
