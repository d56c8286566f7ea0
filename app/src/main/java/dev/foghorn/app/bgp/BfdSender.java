package dev.foghorn.app.bgp;

import dev.foghorn.linux.Endpoint;
import dev.foghorn.linux.SystemCallException;
import dev.foghorn.linux.TtlSocket;
import dev.foghorn.linux.Understudy;
import dev.foghorn.protocol.bfd.BfdPacket;
import dev.foghorn.protocol.bfd.BfdState;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one session's control packets, and has them repeated while a garbage collection holds this thread. */
final class BfdSender {
    private static final Logger LOG = LoggerFactory.getLogger(BfdSender.class);

    // RFC 5881 §4: one source port for the life of the session, from this range.
    private static final int FIRST_SOURCE_PORT = 49152;
    private static final int SOURCE_PORTS = 16384;
    private static final int PORTS_TO_TRY = 16;

    private final Host host;
    private final Endpoint router;
    private final TtlSocket socket;
    private final Optional<Understudy> understudy;

    BfdSender(BfdPath.Route route, Host host) throws SystemCallException {
        this.host = host;
        router = new Endpoint(route.router(), route.port());
        socket = open(route, host.random);
        try {
            socket.connect(router);
        } catch (SystemCallException refused) {
            socket.close();
            throw refused;
        }
        understudy = understudyFor(socket);
    }

    void send(BfdPacket packet, long nextWithin) {
        // The first try may only collect the ICMP error that an earlier packet caused.
        if (!socket.send(bytesOf(packet), router)) {
            socket.send(bytesOf(packet), router);
        }
        if (packet.state() == BfdState.UP) {
            understudy.ifPresent(
                    timer -> timer.standBy(bytesOf(packet.repeated()), nextWithin + nextWithin / 4, nextWithin));
        } else {
            standDown();
        }
    }

    void standDown() {
        understudy.ifPresent(Understudy::standDown);
    }

    void close() {
        understudy.ifPresent(Understudy::close);
        socket.close();
    }

    private ByteBuffer bytesOf(BfdPacket packet) {
        return packet.writeTo(host.outgoing.clear()).flip();
    }

    private static TtlSocket open(BfdPath.Route route, RandomGenerator random) throws SystemCallException {
        for (int tried = 1; ; tried++) {
            try {
                return TtlSocket.udp(
                        new Endpoint(route.local(), FIRST_SOURCE_PORT + random.nextInt(SOURCE_PORTS)), route.device());
            } catch (SystemCallException taken) {
                if (tried == PORTS_TO_TRY) {
                    throw taken;
                }
            }
        }
    }

    private static Optional<Understudy> understudyFor(TtlSocket socket) {
        try {
            return Optional.of(new Understudy(socket));
        } catch (SystemCallException refused) {
            LOG.warn("A long garbage collection may drop a fast BFD session: {}", refused.getMessage());
            return Optional.empty();
        }
    }
}
