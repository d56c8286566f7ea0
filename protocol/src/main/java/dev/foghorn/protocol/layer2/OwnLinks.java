package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static java.util.Comparator.comparing;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.election.Interfaces;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.link.Link;
import dev.foghorn.protocol.neighbor.NeighborMessage;
import dev.foghorn.protocol.neighbor.NeighborMessage.Question;
import dev.foghorn.protocol.neighbor.NeighborMessage.Station;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * This host's links, and which of them speaks for an address. Of several on one segment only one does, or clients would
 * get two answers, and those that picked the MAC without a route back would time out.
 *
 * <p>Links on one segment find each other by a roll call: an ARP probe for 0.x.y.z, which nobody can own, where x.y.z
 * is the index of the link that sends it.
 */
final class OwnLinks {
    private static final int MOST_LINKS = 255;
    private static final long FIRST_ROLL_CALL_REPEAT = millis(100);

    // A switch port may take half a minute after carrier before it forwards.
    private static final long SLOWEST_ROLL_CALL = seconds(30);
    private static final long TWINS_PART_AFTER = seconds(100);
    private static final IpAddress NOBODY = IpAddress.unspecified(Family.IPV4);

    private final Layer2Outputs outputs;
    private final Map<Integer, OwnLink> byIndex = new HashMap<>();

    /** Best first. */
    private List<OwnLink> links = List.of();

    private long rollCallAt = NEVER;
    private long rollCallInterval;
    private long deadline = NEVER;
    private boolean changed;

    OwnLinks(Layer2Outputs outputs) {
        this.outputs = outputs;
    }

    /** @param nodeAddress the link that has it certainly forwards, so it is preferred */
    void update(List<HostLink> hosts, Optional<IpAddress> nodeAddress, long now) {
        var known = new HashMap<>(byIndex);
        List<Link> working = describe().stream().filter(Link::works).toList();
        byIndex.clear();
        links = hosts.stream()
                .filter(HostLink::mayAnnounce)
                .sorted(comparing((HostLink host) -> host.addresses().stream()
                                .noneMatch(own -> nodeAddress.equals(Optional.of(own.address()))))
                        .thenComparing(host -> host.addresses().stream().allMatch(own -> own.isIpv6LinkLocal()))
                        .thenComparingInt(HostLink::index))
                .limit(MOST_LINKS)
                .map(host -> {
                    OwnLink link = known.containsKey(host.index()) ? known.get(host.index()) : new OwnLink(host, now);
                    link.update(host, now);
                    byIndex.put(host.index(), link);
                    return link;
                })
                .toList();
        if (describe().stream()
                .anyMatch(link -> link.works()
                        && working.stream().noneMatch(old -> old.name().equals(link.name())))) {
            rollCallAt = now;
            rollCallInterval = FIRST_ROLL_CALL_REPEAT;
        }
        deadline = now;
        changed = true;
    }

    List<Link> describe() {
        return links.stream().map(OwnLink::link).toList();
    }

    @Nullable
    Link link(int index) {
        OwnLink own = byIndex.get(index);
        return own == null ? null : own.link();
    }

    /** Whether anything has changed since the last call. */
    boolean takeChange() {
        boolean result = changed;
        changed = false;
        return result;
    }

    /** Where we answer for addresses that we hold. */
    List<Outlet> outlets(List<IpAddress> addresses, Interfaces allowed) {
        return outlets(addresses, (link, _) -> allowed.allow(link.name()) ? link.mac() : null);
    }

    /** One outlet for each address and segment. {@code holder} gives a link's answer, or null to leave it out. */
    List<Outlet> outlets(List<IpAddress> addresses, BiFunction<Link, IpAddress, @Nullable Mac> holder) {
        var outlets = new ArrayList<Outlet>(addresses.size());
        for (IpAddress address : addresses) {
            int first = outlets.size();
            for (boolean inSubnet : List.of(true, false)) {
                for (OwnLink own : links) {
                    Station from = own.station(address);
                    if (from == null || own.link().reaches(address) != inSubnet || hasTwinAmong(own, outlets, first)) {
                        continue;
                    }
                    Mac answer = holder.apply(own.link(), address);
                    if (answer != null) {
                        outlets.add(new Outlet(address, own.index(), from, answer));
                    }
                }
            }
        }
        return List.copyOf(outlets);
    }

    private static boolean hasTwinAmong(OwnLink link, List<Outlet> outlets, int from) {
        return !link.twins.isEmpty()
                && outlets.stream().skip(from).anyMatch(outlet -> link.twins.containsKey(outlet.link()));
    }

    /** Returns whether the frame is one of our own, come back on another link. */
    boolean overhear(int index, NeighborMessage message, long now) {
        boolean own = false;
        for (OwnLink link : links) {
            own |= link.link().mac().equals(message.sender().mac());
        }
        if (own && message instanceof Question && message.sender().ip().equals(NOBODY)) {
            OwnLink here = byIndex.get(index);
            OwnLink there = byIndex.get((int) message.address().low());
            if (here != null && there != null && here != there) {
                changed |= here.twins.put(there.index(), now) == null;
                there.twins.put(index, now);
            }
        }
        return own;
    }

    /** Returns the next deadline. */
    long advance(long now) {
        if (now < deadline) {
            return deadline;
        }
        if (now >= rollCallAt) {
            callRoll(now);
        }
        deadline = rollCallAt;
        for (OwnLink link : links) {
            if (now >= link.trustedAt()) {
                link.refresh(now);
                changed = true;
            }
            deadline = Math.min(deadline, link.trustedAt());
        }
        return deadline;
    }

    private void callRoll(long now) {
        List<OwnLink> able =
                links.stream().filter(link -> link.station(NOBODY) != null).toList();
        if (able.size() < 2) {
            rollCallAt = NEVER;
            return;
        }
        for (OwnLink link : able) {
            changed |= link.twins
                    .values()
                    .removeIf(heard -> now - heard > TWINS_PART_AFTER && rollCallInterval == SLOWEST_ROLL_CALL);
            var caller = new Station(link.link().mac(), NOBODY);
            outputs.sendFrame(
                    link.index(), new Question(caller, new IpAddress(Family.IPV4, 0, link.index() & 0xFF_FFFF)));
        }
        rollCallAt = now + rollCallInterval;
        rollCallInterval = Math.min(3 * rollCallInterval, SLOWEST_ROLL_CALL);
    }
}
