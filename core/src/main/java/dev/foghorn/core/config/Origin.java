package dev.foghorn.core.config;

import dev.foghorn.core.address.AddressRange;
import dev.foghorn.core.address.IpAddress;
import java.util.List;

/** The pool that a Service's addresses came from. Advertisements select it by name and labels, sound or not. */
public sealed interface Origin permits Pool, Origin.FaultyPool {
    Metadata metadata();

    List<AddressRange> ranges();

    default String name() {
        return metadata().ref().name();
    }

    /** Whether the address lies in one of the ranges. */
    default boolean covers(IpAddress address) {
        return ranges().stream().anyMatch(range -> range.contains(address));
    }

    /**
     * A pool that is set aside. It gives out nothing, but what it gave out before stays in service.
     *
     * @param ranges those of its entries that could be read
     */
    record FaultyPool(Metadata metadata, List<AddressRange> ranges) implements Origin {}
}
