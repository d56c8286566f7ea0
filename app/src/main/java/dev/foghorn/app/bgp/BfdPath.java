package dev.foghorn.app.bgp;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.BfdSettings;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.linux.PacketSocket;
import dev.foghorn.linux.SystemCallException;
import dev.foghorn.protocol.bfd.BfdMonitor;
import dev.foghorn.protocol.bfd.BfdPacket;
import dev.foghorn.protocol.bfd.BfdState;
import dev.foghorn.protocol.bfd.EchoFrames;
import dev.foghorn.protocol.bgp.LocalEnd;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One {@link BfdMonitor}, with the sockets that it sends on. */
final class BfdPath {
    private static final int GOODBYES = 3;

    /** The device is a link or a VRF; empty for any. */
    record Route(IpAddress local, IpAddress router, String device, boolean multihop) {
        int port() {
            return multihop ? BfdMonitor.MULTIHOP_PORT : BfdMonitor.SINGLE_HOP_PORT;
        }
    }

    private final Route route;
    private final Host host;
    private final Consumer<String> onFailure;
    private final BfdMonitor monitor;
    private final EchoFrames echoFrames;
    private @Nullable BfdSender sender;
    private @Nullable PacketSocket echoes;
    private Optional<Integer> echoLink = Optional.empty();
    private Optional<String> failure = Optional.empty();

    BfdPath(Route route, BfdSettings profile, Host host, Consumer<String> onFailure) {
        this.route = route;
        this.host = host;
        this.onFailure = onFailure;
        monitor = new BfdMonitor(profile, route.local.family(), route.multihop, new Outputs(), host.random);
        echoFrames = new EchoFrames(route.local, route.router);
    }

    /** Opens whichever sockets the profile needs and we lack. */
    void configure(BfdSettings profile) throws SystemCallException {
        monitor.configure(profile);
        if (sender == null) {
            sender = new BfdSender(route, host);
        }
        useEchoLink(new LocalEnd(host.node, route.local, host.links, route.device)
                .link()
                .map(HostLink::index)
                .filter(_ -> monitor.wantsEcho()));
        failure = Optional.empty();
    }

    void cannotRun(SystemCallException refused) {
        failure = Optional.of("BFD " + refused.getMessage());
    }

    boolean isUp() {
        return monitor.state() == BfdState.UP;
    }

    Optional<String> trouble() {
        return failure.or(monitor::echoTrouble);
    }

    void receive(ByteBuffer datagram, int ttl) {
        monitor.receive(datagram, ttl, host.loop.now());
    }

    long advance(long now) {
        return monitor.advance(now);
    }

    void shutDown(long now) {
        for (int i = 0; i < GOODBYES; i++) {
            monitor.shutDown(now);
        }
        Optional.ofNullable(sender).ifPresent(BfdSender::close);
        Optional.ofNullable(echoes).ifPresent(host::close);
    }

    private void useEchoLink(Optional<Integer> link) throws SystemCallException {
        if (link.equals(echoLink)) {
            return;
        }
        Optional.ofNullable(echoes).ifPresent(host::close);
        echoes = null;
        echoLink = Optional.empty();
        if (link.isPresent()) {
            PacketSocket socket = PacketSocket.udp(link.get(), BfdMonitor.SINGLE_HOP_PORT, EchoFrames.PORT);
            host.loop.watch(socket, () -> {
                for (int read = 0; read < Host.BATCH && socket.receive(host.incoming); read++) {
                    echoFrames.read(host.incoming).ifPresent(monitor::echoReturned);
                }
            });
            echoes = socket;
            echoLink = link;
        }
    }

    private final class Outputs implements BfdMonitor.Outputs {
        @Override
        public void send(BfdPacket packet, long nextWithin) {
            if (sender != null) {
                sender.send(packet, nextWithin);
            }
        }

        /** A frame that the link refuses counts as sent and lost: that too is a failure of the path. */
        @Override
        public boolean sendEcho(long token) {
            if (echoes == null || !echoFrames.write(token, host.outgoing)) {
                return false;
            }
            echoes.send(host.outgoing);
            return true;
        }

        @Override
        public void pathFailed(String why) {
            // A passive session now sends nothing, so nothing else would stop its last Up from being repeated.
            Optional.ofNullable(sender).ifPresent(BfdSender::standDown);
            onFailure.accept(why);
        }
    }
}
