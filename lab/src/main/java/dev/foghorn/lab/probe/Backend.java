package dev.foghorn.lab.probe;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.support.Unchecked;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.util.List;

/** The workload. It answers every HTTP request and every datagram with a {@link Page}. */
public final class Backend {
    public static final int PORT = 8080;

    private final Host host;
    private final List<? extends Host> nodes;

    private Backend(Host host, List<? extends Host> nodes) {
        this.host = host;
        this.nodes = nodes;
    }

    /** Serves for as long as the JVM runs. */
    public static void start(Host host, List<? extends Host> nodes) {
        var backend = new Backend(host, nodes);
        for (Family family : Family.values()) {
            InetSocketAddress local = Connection.socketAddress(host.address(family), PORT);
            ServerSocketChannel tcp = host.open(() -> ServerSocketChannel.open().bind(local));
            DatagramChannel udp = host.open(() -> DatagramChannel.open().bind(local));
            Thread.ofPlatform().daemon().start(() -> Unchecked.run(() -> backend.accept(tcp)));
            Thread.ofPlatform().daemon().start(() -> Unchecked.run(() -> backend.answer(udp)));
        }
    }

    private void accept(ServerSocketChannel listener) throws IOException {
        while (listener.isOpen()) {
            Socket connection = listener.accept().socket();
            Thread.startVirtualThread(() -> answer(connection));
        }
    }

    private void answer(Socket connection) {
        try (connection) {
            String page = pageFor(connection.getRemoteSocketAddress());
            byte[] response =
                    ("HTTP/1.1 200 OK\r\nContent-Length: " + page.length() + "\r\n\r\n" + page).getBytes(ISO_8859_1);
            var requests = new BufferedReader(new InputStreamReader(connection.getInputStream(), ISO_8859_1));
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                if (line.isEmpty()) {
                    connection.getOutputStream().write(response);
                }
            }
        } catch (IOException _) {
            // Tests break connections on purpose, and it is the client's side that they judge.
        }
    }

    private void answer(DatagramChannel socket) throws IOException {
        var request = ByteBuffer.allocate(1);
        while (socket.isOpen()) {
            SocketAddress sender = socket.receive(request.clear());
            socket.send(ISO_8859_1.encode(pageFor(sender)), sender);
        }
    }

    /** A node that forwards to another host puts its own address in as the source. */
    private String pageFor(SocketAddress peer) {
        var source = IpAddress.of(((InetSocketAddress) peer).getAddress().getHostAddress());
        String entry = nodes.stream()
                .filter(node -> node.address(source.family()).equals(source))
                .map(Host::name)
                .findFirst()
                .orElse(host.name());
        return new Page(host.name(), entry) + "\n";
    }
}
