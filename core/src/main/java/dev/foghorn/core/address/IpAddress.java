package dev.foghorn.core.address;

import inet.ipaddr.AddressStringParameters.RangeParameters;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import inet.ipaddr.ipv4.IPv4Address;
import inet.ipaddr.ipv6.IPv6Address;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An IPv4 or IPv6 address, as an unsigned 128-bit number. IPv4 sorts first. */
public record IpAddress(Family family, long high, long low) implements Comparable<IpAddress> {
    // Only what Kubernetes itself accepts. IPv4 with leading zeros is refused: some programs read it as octal.
    private static final IPAddressStringParameters ONE_LITERAL = new IPAddressStringParameters.Builder()
            .allowEmpty(false)
            .allowAll(false)
            .allowSingleSegment(false)
            .allowPrefix(false)
            .allowMask(false)
            .allowPrefixOnly(false)
            .allow_inet_aton(false)
            .allowWildcardedSeparator(false)
            .setRangeOptions(RangeParameters.NO_RANGE)
            .getIPv4AddressParametersBuilder()
            .allowLeadingZeros(false)
            .allowBinary(false)
            .getParentBuilder()
            .getIPv6AddressParametersBuilder()
            .allowZone(false)
            .allowBase85(false)
            .allowBinary(false)
            .getParentBuilder()
            .toParams();

    public IpAddress {
        if (family == Family.IPV4 && (high != 0 || low >>> Integer.SIZE != 0)) {
            throw new IllegalArgumentException("more than 32 bits in an IPv4 address");
        }
    }

    /** Reads one literal, ignoring blanks around it. An IPv4-mapped address is the IPv4 address, as it is in Go. */
    public static Optional<IpAddress> parse(String text) {
        IPAddress parsed = new IPAddressString(text.strip(), ONE_LITERAL).getAddress();
        if (parsed instanceof IPv6Address v6 && v6.isIPv4Mapped()) {
            parsed = v6.getEmbeddedIPv4Address();
        }
        return Optional.ofNullable(parsed)
                .map(address ->
                        read(address.isIPv4() ? Family.IPV4 : Family.IPV6, ByteBuffer.wrap(address.getBytes())));
    }

    /** For literals that are known to be right. */
    public static IpAddress of(String literal) {
        return parse(literal).orElseThrow(() -> new IllegalArgumentException("not an IP address: " + literal));
    }

    /** Reads from a big-endian buffer. */
    public static IpAddress read(Family family, ByteBuffer from) {
        return switch (family) {
            case IPV4 -> new IpAddress(family, 0, Integer.toUnsignedLong(from.getInt()));
            case IPV6 -> new IpAddress(family, from.getLong(), from.getLong());
        };
    }

    /** 0.0.0.0 or ::. */
    public static IpAddress unspecified(Family family) {
        return new IpAddress(family, 0, 0);
    }

    /** Writes to a big-endian buffer. */
    public ByteBuffer writeTo(ByteBuffer to) {
        return switch (family) {
            case IPV4 -> to.putInt((int) low);
            case IPV6 -> to.putLong(high).putLong(low);
        };
    }

    public byte[] toBytes() {
        return writeTo(ByteBuffer.allocate(family.bytes())).array();
    }

    public boolean isUnspecified() {
        return high == 0 && low == 0;
    }

    /** Whether it is in fe80::/10. */
    public boolean isIpv6LinkLocal() {
        return high >>> 54 == 0xFE80 >>> 6;
    }

    /** The address one higher, unless this is the last of its family. */
    public Optional<IpAddress> next() {
        boolean last = family == Family.IPV4 ? low == 0xFFFF_FFFFL : high == -1 && low == -1;
        return last ? Optional.empty() : Optional.of(new IpAddress(family, low == -1 ? high + 1 : high, low + 1));
    }

    /** The address one lower, unless this is the first of its family. */
    public Optional<IpAddress> previous() {
        return isUnspecified()
                ? Optional.empty()
                : Optional.of(new IpAddress(family, low == 0 ? high - 1 : high, low - 1));
    }

    /** Leaves out the family, whose hash differs from run to run, so that simulations replay exactly. */
    @Override
    public int hashCode() {
        return 31 * Long.hashCode(high) + Long.hashCode(low);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IpAddress that && low == that.low && high == that.high && family == that.family;
    }

    @Override
    public int compareTo(IpAddress other) {
        if (family != other.family) {
            return family.compareTo(other.family);
        }
        return high != other.high ? Long.compareUnsigned(high, other.high) : Long.compareUnsigned(low, other.low);
    }

    /** The canonical text of RFC 5952, which the election hashes. */
    @Override
    public String toString() {
        return switch (family) {
            case IPV4 -> new IPv4Address((int) low).toCanonicalString();
            case IPV6 -> new IPv6Address(high, low).toCanonicalString();
        };
    }
}
