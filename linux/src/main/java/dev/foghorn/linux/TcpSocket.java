package dev.foghorn.linux;

import static dev.foghorn.linux.SystemCallException.check;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.Password;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Optional;

/** An outgoing TCP connection to a router. It becomes writable once the attempt to connect has an outcome. */
public final class TcpSocket extends IpSocket {
    private static final int SOCK_STREAM = 1;
    private static final int SO_ERROR = 4;
    private static final int IPPROTO_TCP = 6;
    private static final int TCP_NODELAY = 1;
    private static final int TCP_MD5SIG = 14;
    private static final int TCP_USER_TIMEOUT = 18;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final int EPIPE = 32;
    private static final int ECONNRESET = 104;
    private static final int EINPROGRESS = 115;

    // struct tcp_md5sig: a sockaddr_storage, flags, the key's length, and the key.
    private static final int MD5_KEY_LENGTH_AT = 130;
    private static final int MD5_KEY_AT = 136;

    private final Endpoint remote;

    /**
     * Starts to connect.
     *
     * @param device a link or a VRF; empty for any
     * @param patience how long sent bytes may go unacknowledged, or wait behind a closed window
     */
    public TcpSocket(Endpoint remote, Optional<IpAddress> source, String device, Password password, Duration patience)
            throws SystemCallException {
        super("a TCP socket", remote.address().family(), SOCK_STREAM, 0);
        this.remote = remote;
        setUp(() -> {
            prepareForRouter(device);
            set("send without delay", IPPROTO_TCP, TCP_NODELAY, 1);
            set("limit the wait for acknowledgements", IPPROTO_TCP, TCP_USER_TIMEOUT, (int) patience.toMillis());
            if (password.isSet()) {
                sign(password.reveal());
            }
            if (source.isPresent()) {
                bind("use source address " + source.get(), new Endpoint(source.get(), 0).writeTo(other));
            }
            int result = connectTo(remote);
            check("connect to " + remote, result == -EINPROGRESS ? 0 : result);
        });
    }

    /** Known from the start, since the kernel picks it before the first packet. */
    public IpAddress localAddress() throws SystemCallException {
        addressLength.putInt(0, other.clear().capacity());
        check(
                "read the local address",
                Libc.GETSOCKNAME.call(descriptor(), Libc.address(other), Libc.address(addressLength)));
        return Endpoint.read(family, other).address();
    }

    /** Throws if the attempt to connect has failed. */
    public void finishConnecting() throws SystemCallException {
        addressLength.putInt(0, Integer.BYTES);
        check(
                "read a socket's error",
                Libc.GETSOCKOPT.call(
                        descriptor(),
                        SOL_SOCKET,
                        SO_ERROR,
                        Libc.address(other.clear()),
                        Libc.address(addressLength),
                        0));
        int error = other.order(ByteOrder.nativeOrder()).getInt(0);
        // These two mean that it did connect, and the first read will find the end of the stream.
        check("connect to " + remote, error == ECONNRESET || error == EPIPE ? 0 : -error);
    }

    /** Appends what has arrived to a direct buffer that has room. Returns false at the end of the stream. */
    public boolean read(ByteBuffer into) throws SystemCallException {
        int result = Libc.READ.call(descriptor(), Libc.address(into), into.remaining());
        into.position(into.position() + transferred("read from ", result));
        return result != 0;
    }

    /** Consumes as much of a direct buffer as there is room for. */
    public void write(ByteBuffer from) throws SystemCallException {
        int result = Libc.SENDTO.call(descriptor(), Libc.address(from), from.remaining(), MSG_NOSIGNAL, 0, 0);
        from.position(from.position() + transferred("write to ", result));
    }

    private int transferred(String doing, int result) throws SystemCallException {
        if (result < 0 && result != -SystemCallException.EAGAIN) {
            throw new SystemCallException(doing + remote, -result);
        }
        return Math.max(result, 0);
    }

    private void sign(byte[] key) throws SystemCallException {
        ByteBuffer option = Libc.struct(MD5_KEY_AT + Password.MOST_BYTES)
                .put(remote.writeTo(other))
                .putShort(MD5_KEY_LENGTH_AT, (short) key.length)
                .put(MD5_KEY_AT, key);
        set("turn on TCP-MD5", IPPROTO_TCP, TCP_MD5SIG, option.clear());
    }
}
