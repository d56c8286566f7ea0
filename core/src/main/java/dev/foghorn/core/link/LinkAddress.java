package dev.foghorn.core.link;

import dev.foghorn.core.address.AddressRange;
import dev.foghorn.core.address.IpAddress;

/** An address configured on a link, with the length of its subnet. */
public record LinkAddress(IpAddress address, int prefixLength) {

    public LinkAddress {
        if (prefixLength < 0 || prefixLength > address.family().bits()) {
            throw new IllegalArgumentException("not a prefix length for " + address + ": " + prefixLength);
        }
    }

    /** Reads {@code address/length}. */
    public static LinkAddress of(String text) {
        int slash = text.lastIndexOf('/');
        return new LinkAddress(
                IpAddress.of(text.substring(0, Math.max(slash, 0))), Integer.parseInt(text.substring(slash + 1)));
    }

    public boolean reaches(IpAddress other) {
        return AddressRange.block(address, prefixLength).contains(other);
    }

    public boolean isIpv6LinkLocal() {
        return address.isIpv6LinkLocal();
    }

    @Override
    public String toString() {
        return address + "/" + prefixLength;
    }
}
