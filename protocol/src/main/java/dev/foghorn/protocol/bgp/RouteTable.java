package dev.foghorn.protocol.bgp;

import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each peer is due, shared by all sessions. It takes in a large change a slice at a time. */
public final class RouteTable {
    /** How many prefixes one step may handle: a millisecond or two of work. */
    static final int SLICE = 1000;

    private final Map<Prefix, Map<String, Attributes>> routes = new HashMap<>();
    private final Queue<Iterator<Map.Entry<Prefix, Map<String, Attributes>>>> waiting = new ArrayDeque<>();

    /** Takes over the map, which gives for each changed prefix what each peer is now due, by the peer's name. */
    public void offer(Map<Prefix, Map<String, Attributes>> changes) {
        waiting.add(changes.entrySet().iterator());
    }

    /** Applies the next slice of what was offered, and returns its prefixes. */
    public List<Prefix> advance() {
        var changed = new ArrayList<Prefix>();
        while (!waiting.isEmpty() && changed.size() < SLICE) {
            if (waiting.element().hasNext()) {
                var change = waiting.element().next();
                routes.compute(change.getKey(), (_, _) -> change.getValue().isEmpty() ? null : change.getValue());
                changed.add(change.getKey());
            } else {
                waiting.remove();
            }
        }
        return changed;
    }

    public boolean isSettled() {
        return waiting.isEmpty();
    }

    Set<Prefix> prefixes() {
        return routes.keySet();
    }

    @Nullable
    Attributes dueTo(String peer, Prefix prefix) {
        return routes.getOrDefault(prefix, Map.of()).get(peer);
    }
}
