package dev.foghorn.core.allocate;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The Services that lack an address, filed under what they wait for, so that a release wakes only those. */
final class Waitlist {
    /** Creation times are whole seconds, so the name breaks ties. */
    static final Comparator<Service> OLDEST_FIRST =
            Comparator.comparing(Service::created).thenComparing(Service::key);

    sealed interface Need {
        /** One of this address's claimants leaves or changes its terms. */
        record Address(IpAddress address) implements Need {}

        /** The same, for any address that is held under this sharing key. */
        record Sharer(String sharingKey) implements Need {}

        /** An address of this pool comes free. */
        record Room(String pool, Family family) implements Need {}
    }

    private final Map<Need, NavigableSet<Service>> waiting = new HashMap<>();
    private final Map<ServiceKey, Set<Need>> needsOf = new HashMap<>();

    void add(Service service, Set<Need> needs) {
        needsOf.put(service.key(), Set.copyOf(needs));
        needs.forEach(need ->
                waiting.computeIfAbsent(need, _ -> new TreeSet<>(OLDEST_FIRST)).add(service));
    }

    void remove(Service service) {
        for (Need need : Objects.requireNonNullElse(needsOf.remove(service.key()), Set.<Need>of())) {
            waiting.computeIfPresent(need, (_, services) -> {
                services.remove(service);
                return services.isEmpty() ? null : services;
            });
        }
    }

    /** Oldest first. */
    Stream<Service> waitingFor(Need need) {
        return waiting.getOrDefault(need, Collections.emptyNavigableSet()).stream();
    }
}
