package dev.foghorn.core.link;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One of this host's Ethernet interfaces. */
public record HostLink(int index, String name, Mac mac, Set<Trait> traits, List<LinkAddress> addresses) {
    public enum Trait {
        /** Up, and with carrier. */
        RUNNING,
        BROADCAST,
        NO_ARP,
        /** A port of a bridge, bond or VRF. */
        MEMBER,
        BRIDGE
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** A member never answers: frames for its MAC would bypass the device that it belongs to. */
    public boolean mayAnnounce() {
        return !is(Trait.NO_ARP) && !is(Trait.MEMBER);
    }

    /** The source of the ARP or NDP messages that we send here; absent if that protocol cannot run on this link. */
    public Optional<IpAddress> source(Family family) {
        return switch (family) {
            case IPV4 ->
                addresses.stream()
                        .map(LinkAddress::address)
                        .filter(address -> address.family() == family)
                        .findFirst()
                        .or(() -> Optional.of(IpAddress.unspecified(family)))
                        .filter(_ -> is(Trait.BROADCAST));
            case IPV6 ->
                addresses.stream()
                        .filter(LinkAddress::isIpv6LinkLocal)
                        .map(LinkAddress::address)
                        .findFirst();
        };
    }
}
