package dev.foghorn.core.election;

import java.util.Collection;
import java.util.List;

/** The interfaces on which a node may announce an address, sorted. No names means all of them. */
public record Interfaces(List<String> names) {
    public static final Interfaces ALL = new Interfaces(List.of());

    /** The union of several advertisements' lists. */
    static Interfaces anyOf(Collection<List<String>> lists) {
        return lists.contains(List.<String>of())
                ? ALL
                : new Interfaces(
                        lists.stream().flatMap(List::stream).distinct().sorted().toList());
    }

    public boolean allow(String name) {
        return names.isEmpty() || names.contains(name);
    }
}
