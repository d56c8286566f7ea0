package dev.foghorn.app.speaker;

import dev.foghorn.core.address.Family;
import dev.foghorn.linux.PacketSocket;
import dev.foghorn.linux.SystemCallException;

/** One link's ARP and NDP sockets. Binding and closing them waits on the kernel, so the packet loop does neither. */
record LinkSockets(PacketSocket arp, PacketSocket ndp) implements AutoCloseable {
    static LinkSockets open(int linkIndex) throws SystemCallException {
        PacketSocket arp = PacketSocket.arp(linkIndex);
        try {
            return new LinkSockets(arp, PacketSocket.ndp(linkIndex));
        } catch (SystemCallException refused) {
            arp.close();
            throw refused;
        }
    }

    PacketSocket of(Family family) {
        return family == Family.IPV4 ? arp : ndp;
    }

    @Override
    public void close() {
        arp.close();
        ndp.close();
    }
}
