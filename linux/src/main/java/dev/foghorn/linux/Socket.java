package dev.foghorn.linux;

import static dev.foghorn.linux.SystemCallException.check;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/** A non-blocking socket, and the calls that every kind of socket shares. */
public class Socket implements AutoCloseable {
    static final int SOCK_DGRAM = 2;
    static final int SOCK_RAW = 3;
    static final int SOL_SOCKET = 1;
    static final int NONBLOCK_CLOEXEC = 0x800 | 0x80000;

    private static final int SO_SNDBUF = 7;
    private static final int SO_RCVBUF = 8;
    private static final int WANTED_BUFFER_BYTES = 4 << 20;

    final ByteBuffer addressLength = Libc.struct(Integer.BYTES);
    private int descriptor;

    Socket(String kind, int domain, int type, int protocol) throws SystemCallException {
        descriptor = check("open " + kind, Libc.SOCKET.call(domain, type | NONBLOCK_CLOEXEC, protocol));
    }

    @FunctionalInterface
    interface Setup {
        void run() throws SystemCallException;
    }

    /** Closes the socket if its set-up fails, since the caller then never gets hold of it. */
    final void setUp(Setup setup) throws SystemCallException {
        try {
            setup.run();
        } catch (SystemCallException refused) {
            close();
            throw refused;
        }
    }

    final int descriptor() {
        return descriptor;
    }

    final void bind(String doing, ByteBuffer address) throws SystemCallException {
        try {
            check(doing, Libc.BIND.call(descriptor, Libc.address(address), address.remaining()));
        } finally {
            Reference.reachabilityFence(address);
        }
    }

    final void set(String doing, int level, int option, ByteBuffer value) throws SystemCallException {
        try {
            check(doing, Libc.SETSOCKOPT.call(descriptor, level, option, Libc.address(value), value.remaining(), 0));
        } finally {
            Reference.reachabilityFence(value);
        }
    }

    final void set(String doing, int level, int option, int value) throws SystemCallException {
        set(doing, level, option, Libc.struct(Integer.BYTES).putInt(0, value));
    }

    /** Asks for room for a burst. The kernel silently caps it at net.core.rmem_max and wmem_max. */
    final void growBuffers() throws SystemCallException {
        set("size the receive buffer", SOL_SOCKET, SO_RCVBUF, WANTED_BUFFER_BYTES);
        set("size the send buffer", SOL_SOCKET, SO_SNDBUF, WANTED_BUFFER_BYTES);
    }

    /** Returns the bytes sent, or the negated errno. An empty address means the bound or default one. */
    final int sendTo(ByteBuffer payload, ByteBuffer address) {
        long to = address.hasRemaining() ? Libc.address(address) : 0;
        try {
            return Libc.SENDTO.call(descriptor, Libc.address(payload), payload.remaining(), 0, to, address.remaining());
        } finally {
            Reference.reachabilityFence(payload);
            Reference.reachabilityFence(address);
        }
    }

    /** Leaves one message between the buffer's position and limit. Returns its length, or the negated errno. */
    final int receiveFrom(ByteBuffer into, ByteBuffer sender) {
        into.clear();
        addressLength.putInt(0, sender.clear().capacity());
        try {
            int result = Libc.RECVFROM.call(
                    descriptor,
                    Libc.address(into),
                    into.capacity(),
                    0,
                    Libc.address(sender),
                    Libc.address(addressLength));
            into.limit(Math.max(result, 0));
            return result;
        } finally {
            Reference.reachabilityFence(sender);
        }
    }

    @Override
    public final void close() {
        if (descriptor >= 0) {
            Libc.CLOSE.call(descriptor, 0, 0);
            descriptor = -1;
        }
    }
}
