package dev.foghorn.lab.probe;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.host.Link;
import dev.foghorn.linux.PacketSocket;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Records the claims to one address that reach a link. They wait in the socket's buffer until someone looks. */
public final class Listener implements AutoCloseable {
    private final Link link;
    private final IpAddress address;
    private final PacketSocket socket;
    private final ByteBuffer frame = ByteBuffer.allocateDirect(Frames.MAX_LENGTH);
    private final List<Claim> claims = new ArrayList<>();

    Listener(Link link, IpAddress address) {
        this.link = link;
        this.address = address;
        this.socket = link.host().open(() -> {
            int index = NetworkInterface.getByName(link.name()).getIndex();
            return switch (address.family()) {
                case IPV4 -> PacketSocket.arp(index);
                case IPV6 -> PacketSocket.ndp(index);
            };
        });
    }

    public void send(Question question) {
        if (!socket.send(frame.clear().put(Frames.encode(question, link)).flip())) {
            throw new IllegalStateException("cannot send on " + link);
        }
    }

    /** Everything heard so far, in order. */
    public List<Claim> claims() {
        while (socket.receive(frame.clear())) {
            Frames.decode(frame)
                    .filter(claim -> claim.address().equals(address))
                    .ifPresent(claims::add);
        }
        return List.copyOf(claims);
    }

    public List<Claim> announcements() {
        return claims().stream().filter(Claim::isAnnouncement).toList();
    }

    /** The replies that were sent to this link. */
    public List<Claim> answers() {
        return claims().stream()
                .filter(claim -> claim.ethernetDestination().equals(link.mac()))
                .filter(claim -> !(claim instanceof Claim.Arp arp && arp.operation() == Claim.Operation.REQUEST))
                .toList();
    }

    @Override
    public void close() {
        socket.close();
    }
}
