package dev.foghorn.core.allocate;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.allocate.Waitlist.Need;
import dev.foghorn.core.cluster.Namespace;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.Configuration;
import dev.foghorn.core.config.Pool;
import dev.foghorn.core.config.Pools;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Plans Services' addresses. Tell it of every existing Service, Namespace and pool before the first {@link #plan}. */
public final class Allocator {
    /** Decides between rival holders that are judged together, as after a restart. A dual-stack one has more to lose. */
    private static final Comparator<Service> STRONGEST_HOLDER_FIRST = Comparator.<Service>comparingInt(
                    service -> -service.ingress().size())
            .thenComparing(Waitlist.OLDEST_FIRST);

    private final String loadBalancerClass;
    private final NavigableMap<ServiceKey, Service> services = new TreeMap<>();
    private final Map<String, Namespace> namespaces = new HashMap<>();
    private Rules rules = new Rules(Configuration.EMPTY.pools(), namespaces);

    private final Ledger ledger = new Ledger();
    private final Waitlist waitlist = new Waitlist();
    private final Fences fences = new Fences();
    private boolean hasPlanned;

    /** What each Service has been found entitled to. A claim alone only keeps newcomers out; a grant also evicts. */
    private final Map<ServiceKey, List<IpAddress>> grants = new HashMap<>();

    /** Writes that may or may not have landed. */
    private final Map<ServiceKey, Decision> unsettled = new HashMap<>();

    // What has happened since the last pass.
    private final Set<ServiceKey> stale = new HashSet<>();
    private final Set<IpAddress> loosened = new HashSet<>();
    private final List<Decision> landed = new ArrayList<>();
    private final List<Service> gone = new ArrayList<>();

    /** The empty class serves the Services that name none. */
    public Allocator(String loadBalancerClass) {
        this.loadBalancerClass = loadBalancerClass;
    }

    public void configure(Pools pools) {
        if (!pools.equals(rules.pools())) {
            rules = new Rules(pools, namespaces);
            reconsiderAll();
        }
    }

    void reconsiderAll() {
        stale.addAll(services.keySet());
    }

    public void observe(Namespace namespace) {
        namespaces.put(namespace.name(), namespace);
        if (rules.readsNamespaceLabels()) {
            services.tailMap(new ServiceKey(namespace.name(), ""), true).keySet().stream()
                    .takeWhile(key -> key.namespace().equals(namespace.name()))
                    .forEach(stale::add);
        }
    }

    public void forget(Namespace namespace) {
        namespaces.remove(namespace.name());
    }

    /** Takes the next version of a Service. Versions may be skipped, but must come in order. */
    public void observe(Service service) {
        ServiceKey key = service.key();
        Service known = services.get(key);
        if (known != null && !known.uid().equals(service.uid())) {
            forget(key);
            known = null;
        }
        if (service.equals(known)) {
            return;
        }
        if (!isOurs(service, known != null)) {
            forget(key);
            return;
        }
        services.put(key, service);
        fences.movedOn(key);
        Decision write = unsettled.remove(key);
        if (write != null && write.isShownBy(service)) {
            landed.add(write);
        }
        Terms terms = Terms.of(service);
        if (known != null) {
            waitlist.remove(known);
            // Without its grant it must make its case again, so the Service that is edited into a conflict loses.
            boolean stands = terms.equals(Terms.of(known)) && grantOf(key).containsAll(service.ingress());
            grant(key, stands ? service.ingress() : List.of());
        }
        loosened.addAll(ledger.put(key, terms, service.ingress()));
        stale.add(key);
    }

    /** A Service that changes type loses its class too, so whether it was ours can only be remembered. */
    private boolean isOurs(Service service, boolean wasOurs) {
        return service.spec().loadBalancer()
                ? service.isServedBy(loadBalancerClass)
                : service.allocatedFrom().isPresent() && (wasOurs || loadBalancerClass.isEmpty());
    }

    public void forget(ServiceKey key) {
        Service known = services.remove(key);
        if (known != null) {
            waitlist.remove(known);
            grants.remove(key);
            unsettled.remove(key);
            fences.movedOn(key);
            stale.remove(key);
            loosened.addAll(ledger.remove(key));
            gone.add(known);
        }
    }

    /** Call it once no write of an earlier controller can still land. */
    public void outlivePredecessor() {
        fences.dropSuspicions();
    }

    /** Decides all that the news since the last call bears on. */
    public Plan plan() {
        if (!hasPlanned) {
            hasPlanned = true;
            fences.suspect(services.values());
        }
        stale.addAll(fences.release());
        Set<Need.Room> vacancies = wakeWaiters();
        var agenda = new TreeSet<>(Waitlist.OLDEST_FIRST);
        stale.stream()
                .filter(key -> !unsettled.containsKey(key) && !fences.holdsBack(key))
                .map(services::get)
                .forEach(agenda::add);
        stale.clear();

        Map<ServiceKey, Reason> evictions = settleHolders(agenda);
        List<Decision> decisions = decideInTurn(agenda, vacancies, evictions);
        List<Service> toFence = fences.takeDue(unsettled::containsKey).stream()
                .map(key -> Objects.requireNonNull(services.get(key)))
                .toList();
        toFence.forEach(waitlist::remove);
        var plan = new Plan(decisions, toFence, List.copyOf(landed), List.copyOf(gone));
        landed.clear();
        gone.clear();
        return plan;
    }

    /** The counters of the pools in force, by name. */
    public Map<String, Map<Family, PoolUsage>> usage() {
        var usage = new HashMap<String, Map<Family, PoolUsage>>();
        for (Pool pool : rules.pools().inForce()) {
            for (Family family : Family.values()) {
                long assigned = ledger.countClaimed(pool, family);
                usage.computeIfAbsent(pool.name(), _ -> new EnumMap<>(Family.class))
                        .put(family, new PoolUsage(assigned, Math.max(0, pool.capacity(family) - assigned)));
            }
        }
        return usage;
    }

    /** Marks those that wait for a loosened address, and returns the pools in which one has come free. */
    private Set<Need.Room> wakeWaiters() {
        var met = new HashSet<Need>();
        var vacancies = new HashSet<Need.Room>();
        for (IpAddress address : loosened) {
            met.add(new Need.Address(address));
            ledger.anyClaimOn(address)
                    .ifPresentOrElse(
                            terms -> terms.sharingKey().map(Need.Sharer::new).ifPresent(met::add),
                            () -> rules.pools()
                                    .covering(address)
                                    .ifPresent(pool -> vacancies.add(new Need.Room(pool.name(), address.family()))));
        }
        loosened.clear();
        met.stream().flatMap(waitlist::waitingFor).map(Service::key).forEach(stale::add);
        return vacancies;
    }

    /** Grants each holder what it may keep, and returns why the others may not. */
    private Map<ServiceKey, Reason> settleHolders(Collection<Service> agenda) {
        var evictions = new HashMap<ServiceKey, Reason>();
        var unproven = new ArrayList<Service>();
        for (Service service : agenda) {
            if (!service.ingress().isEmpty()) {
                Optional<Reason> eviction = rules.eviction(service, Families.usable(service, service.ingress()));
                if (eviction.isPresent()) {
                    evictions.put(service.key(), eviction.get());
                    grants.remove(service.key());
                } else if (grants.computeIfPresent(service.key(), (_, held) -> Families.usable(service, held))
                        == null) {
                    unproven.add(service);
                }
            }
        }
        // Sharing is judged last, so that nobody loses to a holder that is itself on the way out.
        unproven.sort(STRONGEST_HOLDER_FIRST);
        for (Service service : unproven) {
            List<IpAddress> held = Families.usable(service, service.ingress());
            ledger.obstacle(
                            held,
                            Terms.of(service),
                            (other, address) -> grantOf(other).contains(address))
                    .ifPresentOrElse(
                            reason -> evictions.put(service.key(), reason), () -> grants.put(service.key(), held));
        }
        return evictions;
    }

    private List<Decision> decideInTurn(
            NavigableSet<Service> agenda, Set<Need.Room> vacancies, Map<ServiceKey, Reason> evictions) {
        var decisions = new ArrayList<Decision>();
        var sharersWoken = new HashSet<Need>();
        for (var next = nextOf(agenda, vacancies); next.isPresent(); next = nextOf(agenda, vacancies)) {
            Service service = next.get();
            agenda.remove(service);
            decide(service, Optional.ofNullable(evictions.get(service.key()))).ifPresent(decisions::add);
            if (!vacancies.isEmpty()) {
                // If it took the last free address, those behind it in the queue may still be able to share that.
                service.sharingKey().map(Need.Sharer::new).filter(sharersWoken::add).stream()
                        .flatMap(waitlist::waitingFor)
                        .forEach(agenda::add);
            }
        }
        return List.copyOf(decisions);
    }

    /** The oldest Service that needs a visit. A full pool's queue is drawn on only while there is room for it. */
    private Optional<Service> nextOf(NavigableSet<Service> agenda, Set<Need.Room> vacancies) {
        vacancies.removeIf(room -> waitlist.waitingFor(room).findFirst().isEmpty()
                || !ledger.hasFree(rules.pools().named(room.pool()).orElseThrow(), room.family()));
        return Stream.concat(
                        agenda.isEmpty() ? Stream.empty() : Stream.of(agenda.first()),
                        vacancies.stream().flatMap(room -> waitlist.waitingFor(room).findFirst().stream()))
                .min(Waitlist.OLDEST_FIRST);
    }

    /** Gives nothing for a Service that must wait for a fence. */
    private Optional<Decision> decide(Service service, Optional<Reason> eviction) {
        ServiceKey key = service.key();
        waitlist.remove(service);
        List<IpAddress> held = grantOf(key);
        if (held.size() < service.spec().families().size()) {
            // It is about to search, and its own claims must not stand in its way.
            ledger.remove(key);
        }
        var search = new Search(rules, ledger, service);
        Decision decision = held.isEmpty()
                ? new Decision(service, search.afresh(), eviction)
                : keepOrReplace(service, held, search);

        boolean admitted = fences.admit(decision);
        // One that waits only to be opened keeps its turn, or a younger Service would take what it has found.
        List<IpAddress> reserved = admitted || !Fences.isOpen(service) ? decision.addresses() : List.of();
        ledger.put(
                key,
                Terms.of(service),
                Stream.concat(service.ingress().stream(), reserved.stream()).toList());
        if (!admitted) {
            return Optional.empty();
        }
        grant(key, decision.addresses());
        if (decision.needsWrite()) {
            unsettled.put(key, decision);
        } else if (!search.needs().isEmpty()) {
            waitlist.add(service, search.needs());
        }
        return Optional.of(decision);
    }

    /** A Service that now requires two families keeps its one address if that address's pool has the other. */
    private static Decision keepOrReplace(Service service, List<IpAddress> held, Search search) {
        Outcome.Holds kept = search.keeping(held);
        if (Families.mayLackOne(service)
                || Families.lacking(service, kept.addresses()).isEmpty()) {
            return new Decision(service, kept, Optional.empty());
        }
        return new Decision(
                service,
                search.afresh(),
                Optional.of(new Reason.WrongFamilies(held, service.spec().families())));
    }

    private void grant(ServiceKey key, List<IpAddress> addresses) {
        grants.compute(key, (_, _) -> addresses.isEmpty() ? null : addresses);
    }

    private List<IpAddress> grantOf(ServiceKey key) {
        return grants.getOrDefault(key, List.of());
    }
}
