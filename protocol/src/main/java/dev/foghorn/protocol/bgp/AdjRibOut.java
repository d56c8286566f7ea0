package dev.foghorn.protocol.bgp;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one established session has been sent (RFC 4271 §3.2), and the UPDATEs that would make it what it is due. */
final class AdjRibOut {
    /** Prefixes that share a path, or that are withdrawn if there is none. */
    private record Batch(Family family, Optional<Path> path, Queue<Prefix> prefixes) {}

    private record PathKey(Family family, Attributes attributes) {}

    private final String peer;
    private final RouteTable table;
    private final PathEncoder encoder;
    private final Set<Family> owedEndOfRib;

    private final Map<Prefix, Path> sent = new HashMap<>();
    private final LinkedHashSet<Prefix> toCompare = new LinkedHashSet<>();
    private final Set<Prefix> toRepeat = new HashSet<>();
    private final Set<Family> toRefresh = EnumSet.noneOf(Family.class);
    private final Queue<Batch> batches = new ArrayDeque<>();
    private final Set<Prefix> tooLong = new HashSet<>();
    private Map<Family, IpAddress> nextHops = Map.of();

    AdjRibOut(String peer, RouteTable table, PathEncoder encoder, Set<Family> families) {
        this.peer = peer;
        this.table = table;
        this.encoder = encoder;
        this.owedEndOfRib = new TreeSet<>(families);
    }

    /** A family with no next hop is sent no routes. */
    void useNextHops(Map<Family, IpAddress> next) {
        if (!next.equals(nextHops)) {
            nextHops = next;
            toCompare.addAll(table.prefixes());
        }
    }

    void changed(List<Prefix> prefixes) {
        for (Prefix prefix : prefixes) {
            // Or a peer that never reads would make us remember every prefix that came and went.
            if (sent.containsKey(prefix) || tooLong.contains(prefix) || table.dueTo(peer, prefix) != null) {
                toCompare.add(prefix);
            } else {
                toCompare.remove(prefix);
            }
        }
    }

    void refresh(Family family) {
        toRefresh.add(family);
    }

    boolean hasWork() {
        return !batches.isEmpty()
                || !toCompare.isEmpty()
                || !toRefresh.isEmpty()
                || (!owedEndOfRib.isEmpty() && table.isSettled());
    }

    int size() {
        return sent.size();
    }

    /** Whether any route is held back because its attributes fit in no message. */
    boolean hasOversized() {
        return !tooLong.isEmpty();
    }

    /** Does one slice of work, and writes whole messages for as long as the largest would fit. */
    void writeTo(ByteBuffer to) {
        if (batches.isEmpty()) {
            plan();
        }
        while (!batches.isEmpty() && to.remaining() >= Wire.MOST_BYTES) {
            Batch batch = batches.element();
            batch.path()
                    .ifPresentOrElse(
                            path -> UpdateEncoder.announce(path, batch.prefixes(), to),
                            () -> UpdateEncoder.withdraw(batch.family(), batch.prefixes(), to));
            if (batch.prefixes().isEmpty()) {
                batches.remove();
            }
        }
    }

    private void plan() {
        if (!toCompare.isEmpty()) {
            compareSlice();
        } else if (!owedEndOfRib.isEmpty() && table.isSettled()) {
            // RFC 4724 §4.2: on this marker the peer drops every kept route that we have not sent again.
            owedEndOfRib.forEach(family -> batches.add(new Batch(family, Optional.empty(), new ArrayDeque<>())));
            owedEndOfRib.clear();
        } else if (!toRefresh.isEmpty()) {
            toRepeat.clear();
            sent.keySet().stream()
                    .filter(prefix -> toRefresh.contains(prefix.family()))
                    .forEach(toRepeat::add);
            toCompare.addAll(toRepeat);
            toRefresh.clear();
        }
    }

    private void compareSlice() {
        var paths = new HashMap<PathKey, Optional<Path>>();
        var announced = new LinkedHashMap<Path, Queue<Prefix>>();
        var withdrawn = new EnumMap<Family, Queue<Prefix>>(Family.class);
        for (int done = 0; done < RouteTable.SLICE && !toCompare.isEmpty(); done++) {
            Prefix prefix = toCompare.removeFirst();
            Path due = pathOf(prefix, paths);
            boolean repeat = toRepeat.remove(prefix);
            if (due == null) {
                if (sent.remove(prefix) != null) {
                    withdrawn
                            .computeIfAbsent(prefix.family(), _ -> new ArrayDeque<>())
                            .add(prefix);
                }
            } else if (!due.equals(sent.put(prefix, due)) || repeat) {
                announced.computeIfAbsent(due, _ -> new ArrayDeque<>()).add(prefix);
            }
        }
        // Announcements go first, so that traffic has a route all through a change of aggregation.
        announced.forEach((path, prefixes) -> batches.add(new Batch(path.family(), Optional.of(path), prefixes)));
        withdrawn.forEach((family, prefixes) -> batches.add(new Batch(family, Optional.empty(), prefixes)));
    }

    private @Nullable Path pathOf(Prefix prefix, Map<PathKey, Optional<Path>> known) {
        tooLong.remove(prefix);
        Attributes attributes = table.dueTo(peer, prefix);
        IpAddress nextHop = nextHops.get(prefix.family());
        if (attributes == null || nextHop == null) {
            return null;
        }
        Optional<Path> path = known.computeIfAbsent(
                new PathKey(prefix.family(), attributes),
                key -> encoder.encode(key.family(), nextHop, key.attributes()));
        if (path.isEmpty()) {
            tooLong.add(prefix);
        }
        return path.orElse(null);
    }
}
