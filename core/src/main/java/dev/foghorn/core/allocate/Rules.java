package dev.foghorn.core.allocate;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Namespace;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.config.Origin;
import dev.foghorn.core.config.Pinning;
import dev.foghorn.core.config.Pool;
import dev.foghorn.core.config.Pools;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the configuration allows a Service, whatever other Services hold. */
final class Rules {
    private final Pools pools;
    private final Map<String, Namespace> namespaces;
    private final List<Pool> pinnedByPriority;
    private final List<Pool> unpinned;
    private final boolean readsNamespaceLabels;

    /** The map of namespaces is a live view. */
    Rules(Pools pools, Map<String, Namespace> namespaces) {
        this.pools = pools;
        this.namespaces = namespaces;
        List<Pool> automatic = pools.inForce().stream().filter(Pool::autoAssign).toList();
        this.pinnedByPriority = automatic.stream()
                .filter(pool -> pool.pinning().isPresent())
                .sorted(Comparator.comparingLong(Rules::rank))
                .toList();
        this.unpinned =
                automatic.stream().filter(pool -> pool.pinning().isEmpty()).toList();
        this.readsNamespaceLabels = pools.inForce().stream()
                .flatMap(pool -> pool.pinning().stream())
                .anyMatch(pinning -> !pinning.namespaceSelectors().isEmpty());
    }

    private static long rank(Pool pool) {
        int priority = pool.pinning().orElseThrow().priority();
        return priority > 0 ? priority : Long.MAX_VALUE;
    }

    Pools pools() {
        return pools;
    }

    boolean readsNamespaceLabels() {
        return readsNamespaceLabels;
    }

    /** Services and Namespaces come by different watches. Guessing now could give an address that is then taken back. */
    boolean awaitsNamespaceOf(Service service) {
        return readsNamespaceLabels && !namespaces.containsKey(service.key().namespace());
    }

    /** The pinned pools that admit the Service without being asked, in the order to try them. */
    List<Pool> pinnedTo(Service service) {
        return pinnedByPriority.stream()
                .filter(pool -> refusal(pool, service).isEmpty())
                .toList();
    }

    List<Pool> unpinned() {
        return unpinned;
    }

    /** Why the Service can have no address at all. */
    static Optional<Reason> unfit(Service service) {
        Service.Spec spec = service.spec();
        if (!spec.loadBalancer()) {
            return Optional.of(new Reason.NotLoadBalancer());
        }
        if (spec.families().isEmpty()) {
            return Optional.of(new Reason.NoClusterIp());
        }
        boolean wantsTwo = spec.familyPolicy() == Service.FamilyPolicy.REQUIRE_DUAL_STACK;
        return wantsTwo && spec.families().size() < 2 ? Optional.of(new Reason.OneClusterIp()) : Optional.empty();
    }

    /** Why the Service may not keep these addresses of its status. A better pool is never a reason. */
    Optional<Reason> eviction(Service service, List<IpAddress> held) {
        if (held.isEmpty() || !Families.areDistinct(held)) {
            return unfit(service)
                    .or(() -> Optional.of(new Reason.WrongFamilies(
                            service.ingress(), service.spec().families())));
        }
        return unfit(service)
                .or(() -> pools.originOf(service, held)
                        .map(origin -> origin instanceof Pool pool
                                ? refusal(pool, service, held).or(() -> changedRequest(service, held, origin))
                                : changedRequest(service, held, origin))
                        .orElseGet(() -> Optional.of(new Reason.NotInOnePool(held))));
    }

    private static Optional<Reason> changedRequest(Service service, List<IpAddress> held, Origin origin) {
        boolean otherPool = service.requestedPool()
                .filter(name -> !name.equals(origin.name()))
                .isPresent();
        boolean changed = switch (Request.of(service)) {
            case Request.Any() -> otherPool;
            case Request.Exactly(var asked) -> otherPool || !Set.copyOf(asked).equals(Set.copyOf(held));
            case Request.Unreadable _ -> false;
        };
        return changed ? Optional.of(new Reason.RequestChanged()) : Optional.empty();
    }

    /** Why the pool will not give the Service these addresses of its own. */
    Optional<Reason> refusal(Pool pool, Service service, List<IpAddress> addresses) {
        return addresses.stream()
                .filter(pool::avoids)
                .findFirst()
                .<Reason>map(address -> new Reason.BuggyAddress(address, pool.name()))
                .or(() -> refusal(pool, service));
    }

    /** Why the pool's pinning excludes the Service. Labels that are not known yet exclude nobody. */
    Optional<Reason> refusal(Pool pool, Service service) {
        if (pool.pinning().isEmpty()) {
            return Optional.empty();
        }
        Pinning pinning = pool.pinning().get();
        String name = service.key().namespace();
        Namespace namespace = namespaces.get(name);
        boolean admitted = namespace == null
                ? !pinning.namespaceSelectors().isEmpty() || pinning.admitsNamespace(new Namespace(name, Map.of()))
                : pinning.admitsNamespace(namespace);
        if (!admitted) {
            return Optional.of(new Reason.NamespaceNotAdmitted(pool.name()));
        }
        return pinning.admitsLabelsOf(service)
                ? Optional.empty()
                : Optional.of(new Reason.LabelsNotAdmitted(pool.name()));
    }
}
