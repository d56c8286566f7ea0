package dev.foghorn.core.config;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;

/** What is in force, and what is wrong with the rest. */
public record Configuration(Pools pools, List<L2Advertisement> l2Advertisements, List<Problem> problems) {
    public static final Configuration EMPTY = new Configuration(Pools.NONE, List.of(), List.of());

    /** Loads objects with no memory of earlier versions, as a process does when it starts. */
    public static Configuration load(Collection<? extends ConfigObject> objects) {
        return EMPTY.reload(objects);
    }

    /** Loads the objects as they now are. One that has turned faulty keeps the version that it has here. */
    public Configuration reload(Collection<? extends ConfigObject> objects) {
        var found = new ArrayList<Problem>();
        Pools nextPools = pools.reload(oldestFirst(objects, PoolSpec.class), found);
        List<L2Advertisement> nextL2 = soundOrLastGood(
                oldestFirst(objects, L2Advertisement.class), L2Advertisement::check, l2Advertisements, found);
        return new Configuration(nextPools, nextL2, List.copyOf(found));
    }

    /** The advertisements that select the Service and the pool of these addresses; none if they have no pool. */
    public List<L2Advertisement> l2AdvertisementsFor(Service service, List<IpAddress> addresses) {
        return pools.originOf(service, addresses)
                .map(pool -> l2Advertisements.stream()
                        .filter(advertisement -> advertisement.scope().selects(pool)
                                && advertisement.scope().selects(service))
                        .toList())
                .orElse(List.of());
    }

    static <T extends ConfigObject> List<T> oldestFirst(Collection<? extends ConfigObject> objects, Class<T> kind) {
        return objects.stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .sorted(Comparator.comparing(ConfigObject::metadata, Metadata.OLDEST_FIRST))
                .toList();
    }

    private static <T extends ConfigObject> List<T> soundOrLastGood(
            List<T> objects, BiConsumer<T, Findings> check, List<T> lastGood, List<Problem> problems) {
        var inForce = new ArrayList<T>();
        for (T object : objects) {
            var findings = new Findings(object);
            check.accept(object, findings);
            problems.addAll(findings.problems());
            if (findings.isSound()) {
                inForce.add(object);
            } else {
                lastGood.stream()
                        .filter(old ->
                                old.metadata().ref().equals(object.metadata().ref()))
                        .forEach(inForce::add);
            }
        }
        return List.copyOf(inForce);
    }
}
