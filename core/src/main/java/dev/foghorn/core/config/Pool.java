package dev.foghorn.core.config;

import dev.foghorn.core.address.AddressRange;
import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * A sound IPAddressPool.
 *
 * @param ranges in the order written, which is the order of allocation
 */
public record Pool(
        Metadata metadata,
        List<AddressRange> ranges,
        boolean autoAssign,
        boolean avoidBuggyIps,
        Optional<Pinning> pinning)
        implements Origin {
    private static final BigInteger MOST_COUNTED = BigInteger.valueOf(Long.MAX_VALUE);
    private static final int HOST_BITS_BEYOND_COUNTING = 62;

    /** Whether {@code avoidBuggyIPs} removes this address: old equipment takes .0 and .255 for broadcasts. */
    public boolean avoids(IpAddress address) {
        long lastOctet = address.low() & 0xFF;
        return avoidBuggyIps && address.family() == Family.IPV4 && (lastOctet == 0 || lastOctet == 0xFF);
    }

    public boolean has(Family family) {
        return ranges.stream().anyMatch(range -> range.family() == family);
    }

    /** How many addresses it can give. As in MetalLB, a block with 62 host bits or more counts as 2^63-1. */
    public long capacity(Family family) {
        return ranges.stream()
                .filter(range -> range.family() == family)
                .map(this::capacity)
                .reduce(BigInteger.ZERO, BigInteger::add)
                .min(MOST_COUNTED)
                .longValueExact();
    }

    private BigInteger capacity(AddressRange range) {
        if (avoidBuggyIps && range.family() == Family.IPV4) {
            return BigInteger.valueOf(notBuggyBelow(range.last().low() + 1)
                    - notBuggyBelow(range.first().low()));
        }
        return range.size().bitLength() > HOST_BITS_BEYOND_COUNTING ? MOST_COUNTED : range.size();
    }

    private static long notBuggyBelow(long address) {
        return address / 256 * 254 + Math.max(0, address % 256 - 1);
    }
}
