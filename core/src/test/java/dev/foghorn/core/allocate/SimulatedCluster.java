package dev.foghorn.core.allocate;

import static dev.foghorn.core.allocate.Manifests.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.allocate.Manifests.PoolManifest;
import dev.foghorn.core.allocate.Manifests.ServiceManifest;
import dev.foghorn.core.cluster.Namespace;
import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.Configuration;
import dev.foghorn.core.config.PoolSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Stored objects, a watch that lags and writes that dawdle, around a real {@link Allocator}. Nothing moves until the test
 * says so. Pools and Namespaces reach the allocator at once; only Services lag.
 */
final class SimulatedCluster {
    /** A write that the store accepted. */
    record Write(Service before, Service after, Decision decision) {}

    /** A write on its way to the store, for one version of a Service. With no decision, it is a fence. */
    record Sent(Service service, Optional<Decision> decision) {}

    private record Stored(ServiceManifest manifest, long serial, Service service) {
        boolean fenced() {
            return service.annotations().containsKey(Service.FENCE_ANNOTATION);
        }
    }

    private final String loadBalancerClass;
    private final Map<ServiceKey, Stored> services = new LinkedHashMap<>();
    private final Map<String, PoolSpec> pools = new HashMap<>();
    private final Map<String, Namespace> namespaces =
            new HashMap<>(Map.of("default", new Namespace("default", Map.of())));
    private final Set<ServiceKey> everKnown = new HashSet<>();
    private long clock;

    private Allocator allocator;
    private Configuration configuration;
    private final Deque<Runnable> watch = new ArrayDeque<>();
    private final List<Sent> inFlight = new ArrayList<>();
    private final List<Sent> orphans = new ArrayList<>();
    private final List<String> fenced = new ArrayList<>();
    private final Map<ServiceKey, Decision> decisions = new HashMap<>();

    private final List<Write> writes = new ArrayList<>();
    private final Map<ServiceKey, List<Notice>> landingNotices = new HashMap<>();
    private Consumer<Write> onWrite = _ -> {};
    private boolean plansEverything;
    private long visits;

    SimulatedCluster(String loadBalancerClass, PoolManifest... initialPools) {
        this.loadBalancerClass = loadBalancerClass;
        restartController();
        Stream.of(initialPools).forEach(this::apply);
        plan();
    }

    static SimulatedCluster with(PoolManifest... pools) {
        return new SimulatedCluster("", pools);
    }

    // What users do.

    SimulatedCluster create(ServiceManifest... manifests) {
        Stream.of(manifests).forEach(manifest -> store(manifest, ++clock, List.of(), Optional.empty(), false));
        return this;
    }

    SimulatedCluster edit(String name, Consumer<ServiceManifest> change) {
        Stored old = services.get(key(name));
        change.accept(old.manifest);
        store(old.manifest, old.serial, old.service.ingress(), old.service.allocatedFrom(), old.fenced());
        return this;
    }

    /** Writes a status as another controller would, with no pool annotation. */
    SimulatedCluster setStatus(String name, String... addresses) {
        Stored old = services.get(key(name));
        store(old.manifest, old.serial, Manifests.ips(addresses), Optional.empty(), old.fenced());
        return this;
    }

    SimulatedCluster delete(String name) {
        services.remove(key(name));
        watch.add(() -> allocator.forget(key(name)));
        return this;
    }

    SimulatedCluster apply(PoolManifest pool) {
        PoolSpec old = pools.get(pool.name);
        pools.put(
                pool.name,
                pool.stored(old == null ? ++clock : old.metadata().created().getEpochSecond()));
        return reconfigure();
    }

    SimulatedCluster deletePool(String name) {
        pools.remove(name);
        return reconfigure();
    }

    SimulatedCluster namespace(String name, Map<String, String> labels) {
        namespaces.put(name, new Namespace(name, labels));
        allocator.observe(namespaces.get(name));
        return this;
    }

    // What the machinery does.

    SimulatedCluster settle() {
        for (int round = 0; round < 20; round++) {
            deliver(Integer.MAX_VALUE).plan();
            if (inFlight.isEmpty()) {
                return this;
            }
            List.copyOf(inFlight).forEach(this::attempt);
            inFlight.clear();
        }
        throw new AssertionError("the controller does not come to rest");
    }

    SimulatedCluster deliver(int events) {
        for (int i = 0; i < events && !watch.isEmpty(); i++) {
            watch.remove().run();
        }
        return this;
    }

    SimulatedCluster plan() {
        if (plansEverything) {
            allocator.reconsiderAll();
        }
        Plan plan = allocator.plan();
        visits += plan.decisions().size();
        plan.gone().forEach(service -> decisions.remove(service.key()));
        plan.decisions().forEach(decision -> decisions.put(decision.service().key(), decision));
        plan.fences().forEach(service -> inFlight.add(new Sent(service, Optional.empty())));
        plan.decisions().stream()
                .filter(Decision::needsWrite)
                .forEach(decision -> inFlight.add(new Sent(decision.service(), Optional.of(decision))));
        plan.landed()
                .forEach(decision -> landingNotices
                        .computeIfAbsent(decision.service().key(), _ -> new ArrayList<>())
                        .addAll(Notices.onLanding(decision)));
        return this;
    }

    /** One of the writes in flight reaches the store. If its reply is lost, it will be sent again. */
    SimulatedCluster send(int which, boolean replyLost) {
        if (!inFlight.isEmpty()) {
            attempt(inFlight.get(which % inFlight.size()));
            if (!replyLost) {
                inFlight.remove(which % inFlight.size());
            }
        }
        return this;
    }

    /** A write of an earlier controller reaches the store at last. */
    SimulatedCluster sendOrphan(int which) {
        if (!orphans.isEmpty()) {
            attempt(orphans.remove(which % orphans.size()));
        }
        return this;
    }

    SimulatedCluster outlivePredecessor() {
        orphans.clear();
        allocator.outlivePredecessor();
        return this;
    }

    /** The watch expires: the versions in between are never seen. */
    SimulatedCluster relist() {
        watch.clear();
        everKnown.stream().filter(key -> !services.containsKey(key)).forEach(allocator::forget);
        services().reversed().forEach(allocator::observe);
        return this;
    }

    /** The new controller hears of the youngest Service first. The old one's writes may still land. */
    SimulatedCluster restartController() {
        allocator = new Allocator(loadBalancerClass);
        configuration = Configuration.EMPTY;
        orphans.addAll(inFlight);
        inFlight.clear();
        decisions.clear();
        namespaces.values().forEach(allocator::observe);
        return relist().reconfigure();
    }

    SimulatedCluster planningEverythingInEachPass() {
        plansEverything = true;
        return this;
    }

    SimulatedCluster checkingEachWrite(Consumer<Write> check) {
        onWrite = check;
        return this;
    }

    // What can be seen.

    boolean has(String name) {
        return services.containsKey(key(name));
    }

    List<Service> services() {
        return services.values().stream().map(Stored::service).toList();
    }

    Service stored(String name) {
        return services.get(key(name)).service;
    }

    List<String> addressesOf(String name) {
        return stored(name).ingress().stream().map(IpAddress::toString).toList();
    }

    String poolOf(String name) {
        return stored(name).allocatedFrom().orElse("");
    }

    Outcome outcomeOf(String name) {
        return decisions.get(key(name)).outcome();
    }

    Reason whyPending(String name) {
        assertThat(addressesOf(name)).as("addresses of " + name).isEmpty();
        return ((Outcome.Waits) outcomeOf(name)).reason();
    }

    List<Notice> eventsOn(String name) {
        return Stream.concat(
                        landingNotices.getOrDefault(key(name), List.of()).stream(),
                        Notices.standing(decisions.get(key(name))).stream())
                .toList();
    }

    List<Write> writes() {
        return List.copyOf(writes);
    }

    List<Write> writesTo(String name) {
        return writes.stream()
                .filter(write -> write.after.key().equals(key(name)))
                .toList();
    }

    /** The name of a Service for each fence that the store accepted. */
    List<String> fenced() {
        return List.copyOf(fenced);
    }

    List<Sent> inFlight() {
        return List.copyOf(inFlight);
    }

    PoolUsage usage(String pool, Family family) {
        return allocator.usage().get(pool).get(family);
    }

    /** How many times the allocator has looked at a Service. */
    long visits() {
        return visits;
    }

    private void attempt(Sent sent) {
        Stored old = services.get(sent.service.key());
        if (old == null || !old.service.version().equals(sent.service.version())) {
            return;
        }
        if (sent.decision.isEmpty()) {
            store(old.manifest, old.serial, old.service.ingress(), old.service.allocatedFrom(), true);
            fenced.add(old.service.key().name());
            return;
        }
        Decision decision = sent.decision.get();
        var write = new Write(
                old.service, store(old.manifest, old.serial, decision.addresses(), decision.pool(), false), decision);
        writes.add(write);
        onWrite.accept(write);
    }

    private Service store(
            ServiceManifest manifest, long serial, List<IpAddress> ingress, Optional<String> pool, boolean fence) {
        Service service = manifest.stored(serial, ++clock, ingress, pool, fence);
        services.put(manifest.key, new Stored(manifest, serial, service));
        everKnown.add(manifest.key);
        watch.add(() -> allocator.observe(service));
        return service;
    }

    private SimulatedCluster reconfigure() {
        configuration = configuration.reload(pools.values());
        allocator.configure(configuration.pools());
        return this;
    }
}
