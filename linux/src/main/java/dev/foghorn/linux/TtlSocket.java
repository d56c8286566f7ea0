package dev.foghorn.linux;

import static dev.foghorn.core.address.Family.IPV6;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Datagrams to and from a router. They leave with a TTL of 255, and arrive with the TTL that they have left. */
public final class TtlSocket extends IpSocket {
    private static final int IP_RECVTTL = 12;
    private static final int IPV6_MULTICAST_HOPS = 18;
    private static final int IPV6_MULTICAST_LOOP = 19;
    private static final int IPV6_RECVHOPLIMIT = 51;

    // A msghdr, then its one iovec, then room for its one control message.
    private static final int NAME_AT = 0;
    private static final int NAME_LENGTH_AT = 8;
    private static final int VECTOR_AT = 16;
    private static final int VECTOR_LENGTH_AT = 24;
    private static final int CONTROL_AT = 32;
    private static final int CONTROL_LENGTH_AT = 40;
    private static final int VECTOR = 56;
    private static final int CONTROL = VECTOR + 16;
    private static final int CONTROL_BYTES = 24;
    private static final int TTL_AT = CONTROL + 16;

    public record Arrival(IpAddress sender, int ttl) {}

    private final ByteBuffer header = Libc.struct(CONTROL + CONTROL_BYTES);

    private TtlSocket(String kind, Family family, int type, int protocol, String device) throws SystemCallException {
        super(kind, family, type, protocol);
        setUp(() -> {
            prepareForRouter(device);
            setForFamily("ask for each packet's TTL", IP_RECVTTL, IPV6_RECVHOPLIMIT, 1);
        });
    }

    /** The device is a link or a VRF; empty for any. */
    public static TtlSocket udp(Endpoint local, String device) throws SystemCallException {
        var socket = new TtlSocket("a UDP socket", local.address().family(), SOCK_DGRAM, 0, device);
        socket.setUp(() -> socket.bind("listen on " + local, local.writeTo(socket.other)));
        return socket;
    }

    /** Sends any ICMPv6 message on one link, and hears those of one type. Ports are 0. */
    public static TtlSocket icmpV6(String link, int heardType) throws SystemCallException {
        var socket = new TtlSocket("an ICMPv6 socket", IPV6, SOCK_RAW, IPPROTO_ICMPV6, link);
        socket.setUp(() -> {
            socket.hearOnlyIcmpV6(heardType);
            socket.set("set the hop limit", IPPROTO_IPV6, IPV6_MULTICAST_HOPS, FULL_TTL);
            socket.set("ignore our own messages", IPPROTO_IPV6, IPV6_MULTICAST_LOOP, 0);
        });
        return socket;
    }

    /** Fixes where an {@link Understudy} sends to. An ICMP error from there makes the next send fail. */
    public void connect(Endpoint remote) throws SystemCallException {
        SystemCallException.check("reach " + remote, connectTo(remote));
    }

    /** Sends a direct buffer's remaining bytes. Returns false if the kernel would not take them. */
    public boolean send(ByteBuffer payload, Endpoint to) {
        return sendDatagram(payload, to);
    }

    /** Fills a direct buffer with the next payload, ready to be read. Returns null if none is waiting. */
    public @Nullable Arrival receive(ByteBuffer payload) {
        long base = Libc.address(header);
        header.putLong(NAME_AT, Libc.address(other.clear()))
                .putInt(NAME_LENGTH_AT, other.capacity())
                .putLong(VECTOR_AT, base + VECTOR)
                .putLong(VECTOR_LENGTH_AT, 1)
                .putLong(CONTROL_AT, base + CONTROL)
                .putLong(CONTROL_LENGTH_AT, CONTROL_BYTES)
                .putLong(VECTOR, Libc.address(payload.clear()))
                .putLong(VECTOR + Long.BYTES, payload.capacity())
                .putInt(TTL_AT, 0);
        int length = Libc.RECVMSG.call(descriptor(), base, 0);
        payload.limit(Math.max(length, 0));
        return length < 0 ? null : new Arrival(Endpoint.read(family, other).address(), header.getInt(TTL_AT));
    }
}
