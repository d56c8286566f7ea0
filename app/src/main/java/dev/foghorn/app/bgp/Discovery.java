package dev.foghorn.app.bgp;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.linux.SystemCallException;
import dev.foghorn.linux.TtlSocket;
import dev.foghorn.protocol.bgp.RouterDiscovery;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs {@link RouterDiscovery} on one link, which need not exist yet, and may be deleted and made again. */
final class Discovery {
    private final String link;
    private final Host host;
    private final Runnable found;
    private final RouterDiscovery discovery = new RouterDiscovery();
    private @Nullable TtlSocket socket;
    private Optional<String> failure = Optional.empty();

    Discovery(String link, Host host, Runnable found) {
        this.link = link;
        this.host = host;
        this.found = found;
    }

    Optional<IpAddress> router() {
        return discovery.router();
    }

    String whyNoRouter() {
        return failure.orElse("no router advertisement has been heard on " + link + "; have the router send them");
    }

    long advance(boolean searching, long now) {
        return discovery.advance(searching, this::send, now);
    }

    void close() {
        if (socket != null) {
            host.close(socket);
        }
        socket = null;
    }

    private void send(ByteBuffer message, IpAddress group) {
        try {
            if (socket == null) {
                socket = open();
            }
            failure = Optional.empty();
            if (!socket.send(host.outgoing.clear().put(message).flip(), new Endpoint(group, 0))) {
                failure = Optional.of(
                        "cannot send on " + link + "; check that it is up and has an IPv6 link-local address");
                close();
            }
        } catch (SystemCallException e) {
            failure = Optional.of(e.getMessage());
        }
    }

    private TtlSocket open() throws SystemCallException {
        TtlSocket opened = TtlSocket.icmpV6(link, RouterDiscovery.ADVERTISEMENT);
        host.loop.watch(
                opened,
                () -> host.drain(opened, (arrival, message) -> {
                    if (discovery.heard(message, arrival.sender(), arrival.ttl())) {
                        found.run();
                    }
                }));
        return opened;
    }
}
