package dev.foghorn.core.bgp;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.util.Optional;
import java.util.Set;

/**
 * Everything that a TCP connection or its OPEN message fixes for the life of a session.
 *
 * @param localAs the AS that this peer is shown
 * @param holdSeconds 0 turns off both the hold timer and keepalives
 */
public record SessionSettings(
        Destination destination,
        Password password,
        Asn localAs,
        PeerAs peerAs,
        Optional<IpAddress> routerId,
        int holdSeconds,
        Set<Family> families,
        boolean gracefulRestart) {}
