package dev.foghorn.linux;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Whole Ethernet frames of one kind, on one link (packet(7)). Frames that this host sends are not heard. */
public final class PacketSocket extends Socket {
    private static final int AF_PACKET = 17;
    private static final int SOCKADDR_LL_BYTES = 20;
    private static final int SO_ATTACH_FILTER = 26;
    private static final int ETHER_TYPE_IPV4 = 0x0800;
    private static final int ETHER_TYPE_ARP = 0x0806;
    private static final int ETHER_TYPE_IPV6 = 0x86DD;
    private static final ByteBuffer BOUND_LINK = Libc.struct(0);

    private final ByteBuffer sender = Libc.struct(SOCKADDR_LL_BYTES);

    private PacketSocket(int linkIndex, int etherType, List<FrameFilter.Test> tests) throws SystemCallException {
        // Protocol 0 hears nothing, so no frame slips in before the filter is in place.
        super("a packet socket", AF_PACKET, SOCK_RAW, 0);
        setUp(() -> {
            attach(FrameFilter.compile(linkIndex, tests));
            growBuffers();
            ByteBuffer link = Libc.struct(SOCKADDR_LL_BYTES)
                    .putShort(0, (short) AF_PACKET)
                    .putInt(4, linkIndex);
            bind("bind to link " + linkIndex, link.order(ByteOrder.BIG_ENDIAN).putShort(2, (short) etherType));
        });
    }

    public static PacketSocket arp(int linkIndex) throws SystemCallException {
        return new PacketSocket(linkIndex, ETHER_TYPE_ARP, List.of());
    }

    /** Neighbor Solicitations and Advertisements. The link's other IPv6 traffic never leaves the kernel. */
    public static PacketSocket ndp(int linkIndex) throws SystemCallException {
        return new PacketSocket(linkIndex, ETHER_TYPE_IPV6, FrameFilter.NEIGHBOR_DISCOVERY);
    }

    /** UDP over IPv4 to a range of ports, even if the kernel would drop it for its addresses. */
    public static PacketSocket udp(int linkIndex, int lowestPort, int highestPort) throws SystemCallException {
        return new PacketSocket(linkIndex, ETHER_TYPE_IPV4, FrameFilter.udp(lowestPort, highestPort));
    }

    private void attach(ByteBuffer program) throws SystemCallException {
        ByteBuffer header = Libc.struct(16)
                .putShort(0, (short) (program.remaining() / FrameFilter.INSTRUCTION_BYTES))
                .putLong(8, Libc.address(program));
        try {
            set("attach a frame filter", SOL_SOCKET, SO_ATTACH_FILTER, header);
        } finally {
            Reference.reachabilityFence(program);
        }
    }

    /** Sends a direct buffer's remaining bytes. Returns false if the link is down or its queue is full. */
    public boolean send(ByteBuffer frame) {
        return sendTo(frame, BOUND_LINK) >= 0;
    }

    /** Fills a direct buffer with the next frame, ready to be read. Returns false if none is waiting. */
    public boolean receive(ByteBuffer frame) {
        return receiveFrom(frame, sender) >= 0;
    }
}
