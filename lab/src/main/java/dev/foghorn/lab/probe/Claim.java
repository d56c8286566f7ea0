package dev.foghorn.lab.probe;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;

/** A frame that tells its hearers where an address is. */
public sealed interface Claim {
    IpAddress address();

    /** Where it says to send the address's traffic. */
    Mac mac();

    /** Who sent it. This is not {@link #mac()} when one speaker stands in for another. */
    Mac ethernetSource();

    Mac ethernetDestination();

    /** Whether it was sent to everyone, and not in answer to someone. */
    default boolean isAnnouncement() {
        return ethernetDestination().isGroup();
    }

    /** The address and the MAC are the packet's sender fields. */
    record Arp(
            Mac ethernetSource,
            Mac ethernetDestination,
            Operation operation,
            Mac mac,
            IpAddress address,
            Mac targetMac,
            IpAddress targetAddress)
            implements Claim {}

    /** The address is the target, and the MAC its link-layer option. */
    record NeighborAdvertisement(
            Mac ethernetSource,
            Mac ethernetDestination,
            IpAddress source,
            IpAddress destination,
            boolean router,
            boolean solicited,
            boolean override,
            IpAddress address,
            Mac mac)
            implements Claim {}

    /** The ARP operation. */
    enum Operation {
        REQUEST,
        REPLY
    }
}
