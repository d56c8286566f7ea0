package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.link.HostLink.Trait;
import dev.foghorn.core.link.Link;
import dev.foghorn.core.link.LinkAddress;
import dev.foghorn.protocol.neighbor.NeighborMessage.Station;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of this host's links, with its history. Each loss of carrier doubles the time until it is trusted again. */
final class OwnLink {
    private static final long FIRST_HOLD_DOWN = seconds(2);
    private static final long LONGEST_HOLD_DOWN = seconds(64);
    private static final long FORGIVEN_AFTER = 2 * LONGEST_HOLD_DOWN;
    private static final int SUBNETS_PER_FAMILY = 4;

    /** Our other links on the same segment, by index, and when each was last heard from here. */
    final Map<Integer, Long> twins = new HashMap<>();

    private HostLink host;
    private Map<Family, Station> stations = Map.of();
    private Link link;
    private long lostAt = LONG_AGO;
    private long holdDown;
    private long trustedAt = LONG_AGO;

    OwnLink(HostLink host, long now) {
        this.host = host;
        link = update(host, now);
    }

    int index() {
        return host.index();
    }

    Link link() {
        return link;
    }

    @Nullable
    Station station(IpAddress address) {
        return link.works() ? stations.get(address.family()) : null;
    }

    /** When it will stop {@link Link.State#RECOVERING}. */
    long trustedAt() {
        return link.state() == Link.State.RECOVERING ? trustedAt : NEVER;
    }

    void refresh(long now) {
        update(host, now);
    }

    Link update(HostLink next, long now) {
        if (host.is(Trait.RUNNING) && !next.is(Trait.RUNNING)) {
            holdDown = now - lostAt > FORGIVEN_AFTER ? FIRST_HOLD_DOWN : Math.min(2 * holdDown, LONGEST_HOLD_DOWN);
            lostAt = now;
        } else if (next.is(Trait.RUNNING) && !host.is(Trait.RUNNING)) {
            trustedAt = now + holdDown;
        }
        host = next;
        stations = Stream.of(Family.values())
                .flatMap(family -> next.source(family).stream())
                .collect(toUnmodifiableMap(IpAddress::family, source -> new Station(next.mac(), source)));

        link = new Link(next.name(), next.mac(), state(now), Set.copyOf(stations.keySet()), subnets(next));
        return link;
    }

    /** One address of each subnet. Lone host addresses say nothing of the link's network, so they come last. */
    private static List<LinkAddress> subnets(HostLink host) {
        var subnets = new ArrayList<LinkAddress>();
        for (LinkAddress address : host.addresses().stream()
                .sorted(comparingInt(LinkAddress::prefixLength))
                .toList()) {
            long ofFamily = subnets.stream()
                    .filter(known ->
                            known.address().family() == address.address().family())
                    .count();
            if (!address.isIpv6LinkLocal()
                    && ofFamily < SUBNETS_PER_FAMILY
                    && subnets.stream().noneMatch(known -> known.reaches(address.address()))) {
                subnets.add(address);
            }
        }
        return List.copyOf(subnets);
    }

    private Link.State state(long now) {
        if (host.is(Trait.RUNNING)) {
            return now < trustedAt ? Link.State.RECOVERING : Link.State.UP;
        }
        return lostAt != LONG_AGO && !host.is(Trait.BRIDGE) ? Link.State.LOST : Link.State.IDLE;
    }
}
