package dev.foghorn.protocol.liveness;

import dev.foghorn.core.address.IpAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The addresses that other speakers last said they answer for, whether or not we still hear them. */
public final class ClaimTable {
    public record Entry(Peer peer, Claim claim) {}

    private final Map<IpAddress, List<Entry>> byAddress = new HashMap<>();

    public List<Entry> of(IpAddress address) {
        return byAddress.getOrDefault(address, List.of());
    }

    void put(Peer peer, Claim claim) {
        List<Entry> entries = without(peer, of(claim.address()));
        if (claim.kind().answers()) {
            entries.add(new Entry(peer, claim));
        }
        byAddress.compute(claim.address(), (_, _) -> entries.isEmpty() ? null : List.copyOf(entries));
    }

    void forget(Peer peer) {
        byAddress.replaceAll((_, entries) -> List.copyOf(without(peer, entries)));
        byAddress.values().removeIf(List::isEmpty);
    }

    private static List<Entry> without(Peer peer, List<Entry> entries) {
        var others = new ArrayList<>(entries);
        others.removeIf(entry -> entry.peer == peer);
        return others;
    }
}
