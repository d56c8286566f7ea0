package dev.foghorn.protocol.bgp;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.Asn;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.bgp.PeerAs;
import dev.foghorn.protocol.bgp.BgpMessage.Open;
import dev.foghorn.protocol.time.Nanos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** What follows from the two OPEN messages. */
record Agreement(Asn localAs, boolean internal, int holdSeconds, Capabilities shared) {
    private static final int LEAST_HOLD_SECONDS = 3;

    /** RFC 4271 §6.2. */
    static Agreement between(Open ours, Open theirs, PeerAs expected) throws BgpError {
        Optional<String> objection = theirs.asn().value() == 0
                ? Optional.of("the peer is AS 0, which is reserved")
                : expected.objection(theirs.asn(), ours.asn());
        if (objection.isPresent()) {
            throw new BgpError(Notification.of(Cause.BAD_PEER_AS), objection.get());
        }
        if (theirs.holdSeconds() != 0 && theirs.holdSeconds() < LEAST_HOLD_SECONDS) {
            throw new BgpError(
                    Notification.of(Cause.BAD_HOLD_TIME),
                    "the peer's hold time is " + theirs.holdSeconds() + " s, and the least allowed is 3 s");
        }
        boolean internal = theirs.asn().equals(ours.asn());
        // RFC 6286 §2.2: identifiers need only be unique within an AS.
        if (theirs.id().isUnspecified() || (internal && theirs.id().equals(ours.id()))) {
            throw new BgpError(
                    Notification.of(Cause.BAD_IDENTIFIER),
                    "the peer's router ID is " + theirs.id()
                            + (theirs.id().isUnspecified() ? "" : ", the same as ours; set spec.routerID"));
        }
        return new Agreement(
                ours.asn(),
                internal,
                Math.min(ours.holdSeconds(), theirs.holdSeconds()),
                ours.offers().sharedWith(theirs.offers()));
    }

    /** RFC 4271 §4.4: a third of the hold time at most, and never more often than once a second. */
    long keepalive(Optional<Duration> configured) {
        long third = Nanos.seconds(holdSeconds) / 3;
        return holdSeconds == 0
                ? 0
                : Math.clamp(configured.map(Duration::toNanos).orElse(third), Nanos.seconds(1), third);
    }

    long holdFrom(long now) {
        return holdSeconds == 0 ? Nanos.NEVER : now + Nanos.seconds(holdSeconds);
    }

    PathEncoder encoder() {
        return new PathEncoder(localAs, internal, shared.fourByteAs());
    }

    Map<Family, IpAddress> nextHops(LocalEnd local, Neighbor neighbor) {
        var nextHops = new EnumMap<Family, IpAddress>(Family.class);
        for (Family family : shared.families()) {
            local.nextHop(family, neighbor.nextHops(), shared.extendedNextHop())
                    .ifPresent(hop -> nextHops.put(family, hop));
        }
        return nextHops;
    }

    /** What the BGPPeer asks for, and this session cannot give. */
    List<String> shortfalls(LocalEnd local, Neighbor neighbor) {
        var shortfalls = new ArrayList<String>();
        Map<Family, IpAddress> nextHops = nextHops(local, neighbor);
        for (Family family : new TreeSet<>(neighbor.session().families())) {
            if (!shared.families().contains(family)) {
                shortfalls.add(
                        "%s family not negotiated, so no such route is sent; enable it for this neighbor on the router"
                                .formatted(family));
            } else if (!nextHops.containsKey(family)) {
                shortfalls.add(
                        "no %1$s next hop, so no such route is sent; give the link of %2$s an %1$s address, or set the annotation foghorn.dev/next-hop"
                                .formatted(family, local.address()));
            }
        }
        if (neighbor.session().gracefulRestart() && shared.restart().isEmpty()) {
            shortfalls.add(
                    "the peer does not offer graceful restart, so it drops our routes whenever the speaker restarts");
        }
        return shortfalls;
    }
}
