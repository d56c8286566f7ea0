package dev.foghorn.linux;

import static dev.foghorn.core.address.Family.IPV4;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foghorn.core.address.Family;
import java.nio.ByteBuffer;

/** A socket of one IP family, and the options whose numbers depend on which. */
abstract class IpSocket extends Socket {
    static final int IPPROTO_IP = 0;
    static final int IPPROTO_IPV6 = 41;
    static final int IPPROTO_ICMPV6 = 58;

    private static final int SO_BINDTODEVICE = 25;
    private static final int IP_TOS = 1;
    private static final int IP_TTL = 2;
    private static final int IPV6_UNICAST_HOPS = 16;
    private static final int IPV6_TCLASS = 67;
    private static final int ICMPV6_FILTER = 1;
    private static final int DSCP_NETWORK_CONTROL = 0xC0;

    static final int FULL_TTL = 255;

    final Family family;

    /** Room for the address of whichever call is under way. */
    final ByteBuffer other = Libc.struct(Endpoint.MAX_BYTES);

    IpSocket(String kind, Family family, int type, int protocol) throws SystemCallException {
        super(kind, Endpoint.domain(family), type, protocol);
        this.family = family;
    }

    final void setForFamily(String doing, int v4Option, int v6Option, int value) throws SystemCallException {
        set(doing, family == IPV4 ? IPPROTO_IP : IPPROTO_IPV6, family == IPV4 ? v4Option : v6Option, value);
    }

    /** Queues that honour the mark let these packets past a congested link. */
    final void markAsNetworkControl() throws SystemCallException {
        setForFamily("mark packets", IP_TOS, IPV6_TCLASS, DSCP_NETWORK_CONTROL);
    }

    /**
     * A TTL of 255 suits both a router several hops away and one that insists on a neighbor (RFC 5082).
     *
     * @param device a link or a VRF; empty for any
     */
    final void prepareForRouter(String device) throws SystemCallException {
        markAsNetworkControl();
        setForFamily("set the TTL", IP_TTL, IPV6_UNICAST_HOPS, FULL_TTL);
        if (!device.isEmpty()) {
            byte[] name = device.getBytes(UTF_8);
            set(
                    "use device " + device,
                    SOL_SOCKET,
                    SO_BINDTODEVICE,
                    Libc.struct(name.length).put(0, name));
        }
    }

    /** A set bit blocks the ICMPv6 type of its number. */
    final void hearOnlyIcmpV6(int type) throws SystemCallException {
        ByteBuffer blocked = Libc.struct(256 / Byte.SIZE);
        for (int word = 0; blocked.hasRemaining(); word++) {
            blocked.putInt(word == type / Integer.SIZE ? ~(1 << (type % Integer.SIZE)) : ~0);
        }
        set("filter ICMPv6", IPPROTO_ICMPV6, ICMPV6_FILTER, blocked.flip());
    }

    /** Returns 0, or the negated errno. */
    final int connectTo(Endpoint remote) {
        return Libc.CONNECT.call(descriptor(), Libc.address(remote.writeTo(other)), other.remaining());
    }

    final boolean sendDatagram(ByteBuffer payload, Endpoint to) {
        return to.address().family() == family && sendTo(payload, to.writeTo(other)) >= 0;
    }
}
