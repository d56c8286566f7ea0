package dev.foghorn.app.bgp;

import static dev.foghorn.protocol.time.Nanos.NEVER;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.Destination;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.bgp.SessionReport;
import dev.foghorn.core.bgp.SessionSettings;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.linux.SystemCallException;
import dev.foghorn.linux.TcpSocket;
import dev.foghorn.protocol.bgp.BgpSession;
import dev.foghorn.protocol.bgp.LocalEnd;
import dev.foghorn.protocol.bgp.RouteTable;
import dev.foghorn.protocol.bgp.Transport;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One BGPPeer: its session, the TCP connection under it, and any BFD and router discovery beside it. */
final class Peering {
    private static final int READ_BYTES = 16_384;

    private final Host host;
    private final BfdPaths bfdPaths;
    private final BgpSession session;
    private final Optional<Discovery> discovery;
    private final ByteBuffer unread = ByteBuffer.allocateDirect(READ_BYTES);

    private Neighbor neighbor;
    private @Nullable TcpSocket socket;
    private boolean connecting;
    private Optional<String> writeFailure = Optional.empty();

    /** The ends of the last attempt to connect. BFD runs between them, whether or not the session is up. */
    private Optional<Ends> ends = Optional.empty();

    private record Ends(IpAddress local, IpAddress router) {}

    Peering(Neighbor neighbor, RouteTable table, Host host, BfdPaths bfdPaths) {
        this.neighbor = neighbor;
        this.host = host;
        this.bfdPaths = bfdPaths;
        session = new BgpSession(neighbor, table, new Connection(), host.random);
        discovery = destination().isUnnumbered()
                ? Optional.of(new Discovery(destination().device(), host, session::hurry))
                : Optional.empty();
    }

    BgpSession session() {
        return session;
    }

    SessionSettings settings() {
        return neighbor.session();
    }

    void update(Neighbor edited) {
        neighbor = edited;
        session.update(edited, host.links);
        guard();
    }

    long advance(long now) {
        long deadline = session.advance(now);
        if (writeFailure.isPresent()) {
            session.lost(writeFailure.get(), now);
            return now;
        }
        if (socket != null) {
            host.loop.awaitWritable(socket, connecting || session.isBlocked());
        }
        return Math.min(
                deadline,
                discovery
                        .map(search -> search.advance(!session.isEstablished(), now))
                        .orElse(NEVER));
    }

    SessionReport report() {
        Optional<BfdPath> bfd = bfdPaths.of(neighbor.name());
        return new SessionReport(
                neighbor.name(),
                router().map(IpAddress::toString).orElse(""),
                session.agreed(),
                bfd.map(path -> path.isUp() ? "Up" : "Down").orElse(""),
                session.lastError(),
                Stream.concat(session.warnings().stream(), bfd.flatMap(BfdPath::trouble).stream())
                        .toList());
    }

    /** The session must have been ended first. */
    void close() {
        discovery.ifPresent(Discovery::close);
    }

    private void guard() {
        Optional<BfdPaths.Request> request = neighbor.bfd()
                .flatMap(profile -> ends.map(between -> {
                    LocalEnd local = localEnd(between.local);
                    // iBGP has no field that says multihop, so there the subnets decide.
                    boolean multihop = neighbor.multihop() || (isInternal() && !local.isNextTo(between.router));
                    var route = new BfdPath.Route(
                            between.local, between.router, destination().device(), multihop);
                    return new BfdPaths.Request(route, profile, why -> session.bfdFailed(why, host.loop.now()));
                }));
        bfdPaths.set(neighbor.name(), request);
    }

    private boolean isInternal() {
        return settings()
                .peerAs()
                .objection(settings().localAs(), settings().localAs())
                .isEmpty();
    }

    private void onReady(TcpSocket ready) {
        long now = host.loop.now();
        try {
            if (connecting) {
                ready.finishConnecting();
                connecting = false;
                session.connected(localEnd(ready.localAddress()), now);
            } else if (ready.read(unread)) {
                session.received(unread.flip(), now);
                unread.compact();
            } else {
                session.lost("the peer closed the connection", now);
            }
        } catch (SystemCallException e) {
            if (connecting && e.meansSilence()) {
                session.unanswered(now);
            } else {
                session.lost(e.getMessage(), now);
            }
        }
    }

    private LocalEnd localEnd(IpAddress address) {
        return new LocalEnd(host.node, address, host.links, destination().device());
    }

    private Optional<IpAddress> router() {
        return destination().address().or(() -> discovery.flatMap(Discovery::router));
    }

    private Destination destination() {
        return settings().destination();
    }

    private final class Connection implements Transport {
        @Override
        public Optional<String> dial() {
            Optional<IpAddress> router = router();
            if (router.isEmpty()) {
                return discovery.map(Discovery::whyNoRouter);
            }
            try {
                var dialed = new TcpSocket(
                        new Endpoint(router.get(), destination().port()),
                        destination().source(),
                        destination().device(),
                        settings().password(),
                        BgpSession.sendHoldTime(settings().holdSeconds()));
                socket = dialed;
                connecting = true;
                unread.clear();
                host.loop.watch(dialed, () -> onReady(dialed));
                ends = Optional.of(new Ends(dialed.localAddress(), router.get()));
                guard();
                return Optional.empty();
            } catch (SystemCallException e) {
                return Optional.of(e.getMessage());
            }
        }

        @Override
        public void send(ByteBuffer bytes) {
            if (socket == null) {
                return;
            }
            int length = Math.min(bytes.remaining(), host.outgoing.capacity());
            ByteBuffer direct = host.outgoing
                    .clear()
                    .put(0, bytes, bytes.position(), length)
                    .limit(length);
            try {
                socket.write(direct);
                bytes.position(bytes.position() + direct.position());
            } catch (SystemCallException e) {
                writeFailure = Optional.of(e.getMessage());
            }
        }

        @Override
        public void close() {
            if (socket != null) {
                host.close(socket);
            }
            socket = null;
            writeFailure = Optional.empty();
        }
    }
}
