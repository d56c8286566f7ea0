package dev.foghorn.core.bgp;

import static dev.foghorn.core.address.Family.IPV6;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.util.Optional;

/**
 * How to reach a peer.
 *
 * @param address absent for unnumbered peering, which finds the router on the device
 * @param device the link or VRF that sockets are bound to; empty for none
 * @param source absent to let the kernel choose
 */
public record Destination(Optional<IpAddress> address, int port, String device, Optional<IpAddress> source) {
    public boolean isUnnumbered() {
        return address.isEmpty();
    }

    public Family family() {
        return address.map(IpAddress::family).orElse(IPV6);
    }
}
