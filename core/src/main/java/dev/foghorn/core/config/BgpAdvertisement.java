package dev.foghorn.core.config;

import static dev.foghorn.core.address.Family.IPV4;

import dev.foghorn.core.address.AddressRange;
import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import java.util.List;
import java.util.Optional;

/**
 * A sound BGPAdvertisement, with its aliases looked up.
 *
 * @param peers names; empty means all
 * @param attributes with the bandwidth of one endpoint
 */
public record BgpAdvertisement(
        Metadata metadata, Scope scope, List<String> peers, int lengthV4, int lengthV6, Attributes attributes) {

    public String name() {
        return metadata.ref().name();
    }

    public boolean goesTo(String peer) {
        return peers.isEmpty() || peers.contains(peer);
    }

    public Prefix prefixOf(IpAddress address) {
        return new Prefix(address, length(address.family()));
    }

    /** Whether the two could give one peer one prefix of the pool with different local preferences. */
    public boolean contradicts(BgpAdvertisement other, Origin pool) {
        return attributes.localPref() != other.attributes.localPref()
                && (peers.isEmpty() || peers.stream().anyMatch(other::goesTo))
                && pool.ranges().stream()
                        .map(AddressRange::family)
                        .anyMatch(family -> length(family) == other.length(family));
    }

    /** An entry of the pool that is smaller than our aggregate, which would draw traffic for others' addresses. */
    Optional<AddressRange> overreach(Origin pool) {
        return pool.ranges().stream()
                .filter(range -> length(range.family()) < range.shortestPrefixLength())
                .findFirst();
    }

    int length(Family family) {
        return family == IPV4 ? lengthV4 : lengthV6;
    }

    static String lengthField(Family family) {
        return family == IPV4 ? "spec.aggregationLength" : "spec.aggregationLengthV6";
    }
}
