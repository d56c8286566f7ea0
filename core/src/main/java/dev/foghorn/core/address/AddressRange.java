package dev.foghorn.core.address;

import java.math.BigInteger;
import java.util.Optional;

/** The addresses from {@code first} to {@code last}, both included. */
public record AddressRange(IpAddress first, IpAddress last) {
    public AddressRange {
        if (first.family() != last.family() || first.compareTo(last) > 0) {
            throw new IllegalArgumentException("not a range: " + first + "-" + last);
        }
    }

    /** The CIDR block of this prefix length that contains {@code member}. */
    public static AddressRange block(IpAddress member, int prefixLength) {
        Family family = member.family();
        if (prefixLength < 0 || prefixLength > family.bits()) {
            throw new IllegalArgumentException("not an " + family + " prefix length: " + prefixLength);
        }
        int hostBits = family.bits() - prefixLength;
        long high = lowBits(hostBits - Long.SIZE);
        long low = lowBits(hostBits);
        return new AddressRange(
                new IpAddress(family, member.high() & ~high, member.low() & ~low),
                new IpAddress(family, member.high() | high, member.low() | low));
    }

    private static long lowBits(int count) {
        return count <= 0 ? 0 : count >= Long.SIZE ? -1L : (1L << count) - 1;
    }

    public Family family() {
        return first.family();
    }

    public boolean contains(IpAddress address) {
        return first.compareTo(address) <= 0 && address.compareTo(last) <= 0;
    }

    public boolean overlaps(AddressRange other) {
        return contains(other.first) || other.contains(first);
    }

    public BigInteger size() {
        return new BigInteger(1, last.toBytes())
                .subtract(new BigInteger(1, first.toBytes()))
                .add(BigInteger.ONE);
    }

    /** The prefix length of the largest CIDR block that lies within the range. */
    public int shortestPrefixLength() {
        int length = 0;
        while (!holdsBlockOf(length)) {
            length++;
        }
        return length;
    }

    /** If any block fits, then the one around the first address does, or the next. */
    private boolean holdsBlockOf(int length) {
        AddressRange around = block(first, length);
        return (around.first.equals(first) ? Optional.of(first) : around.last.next())
                .filter(start -> contains(block(start, length).last))
                .isPresent();
    }

    @Override
    public String toString() {
        return first.equals(last) ? first.toString() : first + "-" + last;
    }
}
