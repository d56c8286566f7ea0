package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.link.LinkAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Our end of a connection, and the addresses that follow from it. */
public record LocalEnd(String node, IpAddress address, List<HostLink> links, String device) {

    LocalEnd among(List<HostLink> next) {
        return new LocalEnd(node, address, next, device);
    }

    /** The link that has our address. Several can have the same link-local one. */
    public Optional<HostLink> link() {
        return links.stream()
                .filter(link -> !address.isIpv6LinkLocal() || link.name().equals(device))
                .filter(link ->
                        link.addresses().stream().anyMatch(own -> own.address().equals(address)))
                .findFirst();
    }

    /** Whether the peer is one hop away. */
    public boolean isNextTo(IpAddress peer) {
        return peer.isIpv6LinkLocal()
                || peer.equals(address)
                || links.stream().flatMap(link -> link.addresses().stream()).anyMatch(subnet -> subnet.reaches(peer));
    }

    /** MetalLB's choice, down to the byte order of its last resort, so that a migration changes no identifier. */
    IpAddress routerId() {
        return routable(IPV4).orElseGet(() -> {
            var checksum = new CRC32();
            checksum.update(node.getBytes(UTF_8));
            return new IpAddress(IPV4, 0, Integer.toUnsignedLong(Integer.reverseBytes((int) checksum.getValue())));
        });
    }

    /** Never an IPv4-mapped address, which a router accepts and then cannot forward to. */
    Optional<IpAddress> nextHop(Family family, List<IpAddress> overrides, boolean extendedNextHop) {
        Optional<IpAddress> overSession = Optional.of(address).filter(own -> own.family() == family || extendedNextHop);
        return overrides.stream()
                .filter(override -> override.family() == family)
                .findFirst()
                .or(() -> overSession.filter(IpAddress::isIpv6LinkLocal))
                .or(() -> routable(family))
                .or(() -> overSession);
    }

    private Optional<IpAddress> routable(Family family) {
        return Stream.concat(
                        Stream.of(address),
                        link().stream()
                                .flatMap(link -> link.addresses().stream())
                                .map(LinkAddress::address))
                .filter(own -> own.family() == family && !own.isIpv6LinkLocal())
                .findFirst();
    }
}
