package dev.foghorn.lab.probe;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.support.Unchecked;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.Locale;

/** One TCP connection that speaks just enough HTTP. Unlike an HTTP client, it never reconnects behind a test's back. */
public final class Connection implements AutoCloseable {
    /** An HTTP response. */
    public record Response(int status, String body) {}

    private static final int CONNECT_TIMEOUT_MILLIS = 500;
    private static final int READ_TIMEOUT_MILLIS = 5000;
    private static final String CONTENT_LENGTH = "content-length:";

    private final Socket socket;
    private final BufferedReader input;

    private Connection(Socket socket) throws IOException {
        this.socket = socket;
        this.input = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    public static Connection open(Host from, IpAddress address, int port) throws IOException {
        Socket socket = from.open(SocketChannel::open).socket();
        try {
            socket.setSoTimeout(READ_TIMEOUT_MILLIS);
            socket.connect(socketAddress(address, port), CONNECT_TIMEOUT_MILLIS);
            return new Connection(socket);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    static InetSocketAddress socketAddress(IpAddress address, int port) {
        return new InetSocketAddress(InetAddress.ofLiteral(address.toString()), port);
    }

    public Response get(String path) throws IOException {
        socket.getOutputStream().write(("GET " + path + " HTTP/1.1\r\nHost: lab\r\n\r\n").getBytes(ISO_8859_1));
        int status = Integer.parseInt(readLine().split(" ", 3)[1]);
        int length = 0;
        for (String header = readLine(); !header.isEmpty(); header = readLine()) {
            if (header.toLowerCase(Locale.ROOT).startsWith(CONTENT_LENGTH)) {
                length = Integer.parseInt(
                        header.substring(CONTENT_LENGTH.length()).strip());
            }
        }
        var body = new StringBuilder();
        while (body.length() < length) {
            int next = input.read();
            if (next < 0) {
                throw new EOFException();
            }
            body.append((char) next);
        }
        return new Response(status, body.toString());
    }

    /** Whether a request still gets its answer. */
    public boolean works() {
        try {
            return get("/").status() == 200;
        } catch (IOException _) {
            return false;
        }
    }

    @Override
    public void close() {
        Unchecked.run(socket::close);
    }

    private String readLine() throws IOException {
        String line = input.readLine();
        if (line == null) {
            throw new EOFException();
        }
        return line;
    }
}
