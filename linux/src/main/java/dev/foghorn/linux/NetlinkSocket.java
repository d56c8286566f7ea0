package dev.foghorn.linux;

import static dev.foghorn.linux.SystemCallException.check;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The kernel's routing netlink (netlink(7), rtnetlink(7)).
 *
 * <pre>
 * message:   | length 4 | type 2 | flags 2 | sequence 4 | port 4 | body: a fixed header, then attributes |
 * attribute: | length 2 | type 2 | value, padded to 4 |
 * </pre>
 */
final class NetlinkSocket extends Socket {
    private static final int AF_NETLINK = 16;
    private static final int SOCKADDR_NL_BYTES = 12;
    private static final int HEADER_BYTES = 16;
    private static final short NLMSG_ERROR = 2;
    private static final short NLMSG_DONE = 3;
    private static final short NLM_F_REQUEST = 1;
    private static final short NLM_F_DUMP = 0x300;
    private static final int NLM_F_DUMP_INTR = 0x10;
    private static final int TYPE_WITHOUT_FLAGS = 0x3FFF;
    private static final ByteBuffer KERNEL = Libc.struct(0);

    private final ByteBuffer buffer;
    private final ByteBuffer sender = Libc.struct(SOCKADDR_NL_BYTES);

    private boolean interrupted;

    private NetlinkSocket(int groups, int bufferBytes) throws SystemCallException {
        super("a netlink socket", AF_NETLINK, SOCK_RAW, 0);
        buffer = Libc.struct(bufferBytes);
        setUp(() -> bind(
                "listen to netlink",
                Libc.struct(SOCKADDR_NL_BYTES).putShort(0, (short) AF_NETLINK).putInt(8, groups)));
    }

    /** The kernel fills at most 32 KiB at a time. */
    static NetlinkSocket forRequests() throws SystemCallException {
        return new NetlinkSocket(0, 32 << 10);
    }

    static NetlinkSocket forNotifications(int groups) throws SystemCallException {
        return new NetlinkSocket(groups, HEADER_BYTES);
    }

    /** Discards waiting notifications. An overrun is one more sign that something changed, not an error. */
    void drain() {
        int result;
        do {
            result = receiveFrom(buffer, sender);
        } while (result >= 0 || result == -SystemCallException.ENOBUFS);
    }

    /**
     * Hands over the body of every object of a kind. The kernel answers within the call, so this never waits. Returns false
     * if they changed meanwhile, since the list may then lack one that did not.
     */
    boolean dump(int type, int headerBytes, Consumer<ByteBuffer> each) throws SystemCallException {
        interrupted = false;
        send(type, NLM_F_REQUEST | NLM_F_DUMP, ByteBuffer.allocate(headerBytes));
        boolean done;
        do {
            done = read(each);
        } while (!done);
        return !interrupted;
    }

    /** Hands over the one reply, unless the kernel has only an error to give. */
    void ask(int type, ByteBuffer body, Consumer<ByteBuffer> reply) throws SystemCallException {
        send(type, NLM_F_REQUEST, body);
        check("read netlink", receiveFrom(buffer, sender));
        if (buffer.getShort(4) != NLMSG_ERROR) {
            reply.accept(bodyAt(0));
        }
    }

    private void send(int type, int flags, ByteBuffer body) throws SystemCallException {
        buffer.clear()
                .putInt(HEADER_BYTES + body.remaining())
                .putShort((short) type)
                .putShort((short) flags);
        check("write to netlink", sendTo(buffer.putLong(0).put(body).flip(), KERNEL));
    }

    /** Returns whether the dump is complete. */
    private boolean read(Consumer<ByteBuffer> each) throws SystemCallException {
        check("read netlink", receiveFrom(buffer, sender));
        for (int at = 0; at < buffer.limit(); at += aligned(buffer.getInt(at))) {
            short type = buffer.getShort(at + 4);
            interrupted |= (buffer.getShort(at + 6) & NLM_F_DUMP_INTR) != 0;
            if (type == NLMSG_DONE || type == NLMSG_ERROR) {
                check("list by netlink", buffer.getInt(at + HEADER_BYTES));
                return true;
            }
            each.accept(bodyAt(at));
        }
        return false;
    }

    private ByteBuffer bodyAt(int at) {
        return buffer.slice(at + HEADER_BYTES, buffer.getInt(at) - HEADER_BYTES).order(ByteOrder.nativeOrder());
    }

    /** The values after a fixed header, by type. They are big-endian, as addresses are. */
    static Map<Integer, ByteBuffer> attributes(ByteBuffer body, int headerBytes) {
        ByteBuffer bytes = body.duplicate().order(ByteOrder.nativeOrder());
        var attributes = new HashMap<Integer, ByteBuffer>();
        for (int at = headerBytes; at < bytes.limit(); at += aligned(bytes.getChar(at))) {
            attributes.put(bytes.getChar(at + 2) & TYPE_WITHOUT_FLAGS, bytes.slice(at + 4, bytes.getChar(at) - 4));
        }
        return attributes;
    }

    private static int aligned(int length) {
        return (length + 3) & ~3;
    }
}
