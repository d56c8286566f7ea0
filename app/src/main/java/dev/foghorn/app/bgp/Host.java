package dev.foghorn.app.bgp;

import dev.foghorn.core.link.HostLink;
import dev.foghorn.linux.EventLoop;
import dev.foghorn.linux.Socket;
import dev.foghorn.linux.TtlSocket;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;

/** What the parts of the BGP loop have in common. Only that thread may use it. */
final class Host {
    /** What one socket may have of a turn, so that a flood on it cannot hold up BFD. */
    static final int BATCH = 32;

    final String node;
    final EventLoop loop;
    final RandomGenerator random = new SplittableRandom(new SecureRandom().nextLong());

    /** For one packet, or one write, at a time. */
    final ByteBuffer incoming = ByteBuffer.allocateDirect(256);

    final ByteBuffer outgoing = ByteBuffer.allocateDirect(16_384);

    List<HostLink> links = List.of();

    Host(String node, EventLoop loop) {
        this.node = node;
        this.loop = loop;
    }

    void close(Socket socket) {
        loop.forget(socket);
        socket.close();
    }

    void drain(TtlSocket socket, BiConsumer<TtlSocket.Arrival, ByteBuffer> reader) {
        TtlSocket.Arrival arrival;
        for (int read = 0; read < BATCH && (arrival = socket.receive(incoming)) != null; read++) {
            reader.accept(arrival, incoming);
        }
    }
}
