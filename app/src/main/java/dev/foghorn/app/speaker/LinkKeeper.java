package dev.foghorn.app.speaker;

import static java.util.stream.Collectors.toSet;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.link.HostNetwork;
import dev.foghorn.linux.EventLoop;
import dev.foghorn.linux.MulticastGroups;
import dev.foghorn.linux.NetworkWatch;
import dev.foghorn.linux.SystemCallException;
import dev.foghorn.protocol.neighbor.NeighborCodec;
import dev.foghorn.protocol.time.Nanos;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows this host's links, and does the work on them that can keep a thread waiting: sockets and multicast groups. */
final class LinkKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(LinkKeeper.class);

    /** Routes are not watched, since a routing CNI changes them all day. This finds a new gateway, and mends drift. */
    private static final long FULL_PASS_INTERVAL = Nanos.seconds(60);

    /** On a node where Pods' links come and go, reading takes at most this share of a core. */
    private static final int REST_PER_WORK = 10;

    private static final long LONGEST_REST = Nanos.millis(100);

    private final SpeakerSettings settings;
    private final EventLoop loop = new EventLoop();
    private final NetworkWatch watch = new NetworkWatch();
    private final Map<Integer, LinkSockets> sockets = new HashMap<>();
    private final Map<Integer, MulticastGroups> groups = new HashMap<>();
    private BiConsumer<HostNetwork, Map<Integer, LinkSockets>> listener = (_, _) -> {};
    private Consumer<List<HostLink>> allLinksListener = _ -> {};
    private List<HostLink> allLinks = List.of();
    private Optional<HostNetwork> reported = Optional.empty();
    private Map<Integer, Set<IpAddress>> addresses = Map.of();
    private boolean groupsStale;
    private long readAt;
    private long restUntil;
    private String lastComplaint = "";

    LinkKeeper(SpeakerSettings settings) throws SystemCallException {
        this.settings = settings;
    }

    /**
     * Reports the links once before it returns, and then on each change. A socket that is missing from a later report
     * must be handed back to {@link #close}.
     */
    void start(BiConsumer<HostNetwork, Map<Integer, LinkSockets>> changed) throws SystemCallException {
        listener = changed;
        watch.notifyOn(loop, () -> readAt = restUntil);
        read();
        loop.runOnOwnThread("links", this::advance);
    }

    /** Tells the listener of every Ethernet link, usable for layer 2 or not: now, and on each change. */
    void followAll(Consumer<List<HostLink>> changed) {
        loop.execute(() -> {
            allLinksListener = changed;
            changed.accept(allLinks);
        });
    }

    void listenFor(Map<Integer, Set<IpAddress>> byLink) {
        loop.execute(() -> {
            addresses = byLink;
            groupsStale = true;
        });
    }

    void close(LinkSockets retired) {
        loop.execute(retired::close);
    }

    private long advance(long now) {
        if (now >= readAt) {
            try {
                read();
            } catch (SystemCallException e) {
                throw new UncheckedIOException(e);
            }
        }
        if (groupsStale) {
            groupsStale = false;
            groups.forEach(this::reconcile);
        }
        return readAt;
    }

    private void read() throws SystemCallException {
        long start = loop.now();
        HostNetwork all = watch.read(settings.family());
        if (!all.links().equals(allLinks)) {
            allLinks = all.links();
            allLinksListener.accept(allLinks);
        }
        HostNetwork found =
                all.keeping(link -> link.mayAnnounce() && !settings.exclusions().exclude(link.name()));
        long end = loop.now();
        restUntil = end + Math.min(REST_PER_WORK * (end - start), LONGEST_REST);
        readAt = end + FULL_PASS_INTERVAL;
        Set<Integer> indexes = found.links().stream().map(HostLink::index).collect(toSet());
        sockets.keySet().retainAll(indexes);
        for (int gone : List.copyOf(groups.keySet())) {
            if (!indexes.contains(gone)) {
                Optional.ofNullable(groups.remove(gone)).ifPresent(MulticastGroups::close);
            }
        }
        for (HostLink link : found.links()) {
            open(link);
        }
        HostNetwork usable = found.keeping(link -> sockets.containsKey(link.index()));
        if (!reported.equals(Optional.of(usable))) {
            reported = Optional.of(usable);
            listener.accept(usable, Map.copyOf(sockets));
        }
        groupsStale = true;
    }

    private void open(HostLink link) throws SystemCallException {
        try {
            if (!sockets.containsKey(link.index())) {
                sockets.put(link.index(), LinkSockets.open(link.index()));
                groups.put(link.index(), new MulticastGroups(link.index()));
            }
        } catch (SystemCallException refused) {
            if (refused.lacksPrivilege()) {
                throw refused;
            }
            complain(link.name(), refused);
        }
    }

    /** Several addresses may need one group. A set handles that with nothing to count. */
    private void reconcile(int link, MulticastGroups memberships) {
        Set<IpAddress> wanted = addresses.getOrDefault(link, Set.of()).stream()
                .map(NeighborCodec::solicitedNodeGroup)
                .collect(toSet());
        try {
            for (IpAddress group : wanted) {
                memberships.join(group);
            }
            for (IpAddress group : List.copyOf(memberships.joined())) {
                if (!wanted.contains(group)) {
                    memberships.leave(group);
                }
            }
        } catch (SystemCallException refused) {
            complain("number " + link, refused);
        }
    }

    private void complain(String link, SystemCallException refused) {
        String complaint = "On link %s: %s".formatted(link, refused.getMessage());
        if (!complaint.equals(lastComplaint)) {
            LOG.warn("{}", complaint);
        }
        lastComplaint = complaint;
    }
}
