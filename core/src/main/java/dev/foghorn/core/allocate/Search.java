package dev.foghorn.core.allocate;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.allocate.Outcome.Basis;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.config.Origin;
import dev.foghorn.core.config.Pool;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** One Service's search for addresses. It changes nothing, and notes what would have to come free for it to do better. */
final class Search {
    private final Rules rules;
    private final Ledger ledger;
    private final Service service;
    private final Terms terms;
    private final Set<Waitlist.Need> needs = new HashSet<>();

    /** The ledger must not hold the Service's own claims. */
    Search(Rules rules, Ledger ledger, Service service) {
        this.rules = rules;
        this.ledger = ledger;
        this.service = service;
        this.terms = Terms.of(service);
    }

    Set<Waitlist.Need> needs() {
        return needs;
    }

    /** Keeps the addresses held, and adds a missing family from the same pool if it can. */
    Outcome.Holds keeping(List<IpAddress> held) {
        Origin origin = rules.pools().originOf(service, held).orElseThrow();
        Basis basis = origin instanceof Pool ? Basis.ALREADY_HELD : Basis.HELD_FROM_FAULTY_POOL;
        Function<Reason, Outcome.Holds> onlyHeld =
                why -> new Outcome.Holds(held, origin.name(), basis, Optional.of(why));
        Request request = Request.of(service);
        if (request instanceof Request.Unreadable(var reason)) {
            return onlyHeld.apply(reason);
        }
        List<Family> lacking = Families.lacking(service, held);
        if (lacking.isEmpty()) {
            return new Outcome.Holds(held, origin.name(), basis, Optional.empty());
        }
        if (request instanceof Request.Exactly) {
            // An address that was not asked for would make the status differ from the request, and so evict both.
            return onlyHeld.apply(new Reason.WrongFamilies(held, service.spec().families()));
        }
        if (!(origin instanceof Pool pool)) {
            return onlyHeld.apply(new Reason.PoolSetAside(origin.name()));
        }
        return available(pool, lacking.getFirst())
                .map(added -> new Outcome.Holds(List.of(held.getFirst(), added), pool.name(), basis, Optional.empty()))
                .orElseGet(() -> onlyHeld.apply(shortage(List.of(pool), lacking)));
    }

    /** The first kind of request that the Service makes decides. Its failure does not fall through to the next. */
    Outcome afresh() {
        Optional<Reason> unfit = Rules.unfit(service);
        if (unfit.isPresent()) {
            return new Outcome.Waits(unfit.get());
        }
        if (rules.awaitsNamespaceOf(service)) {
            return new Outcome.Waits(new Reason.NamespaceUnknown());
        }
        return switch (Request.of(service)) {
            case Request.Unreadable(var reason) -> new Outcome.Waits(reason);
            case Request.Exactly(var addresses) -> exactly(addresses);
            case Request.Any() ->
                service.requestedPool().map(this::fromNamedPool).orElseGet(this::fromAnyPool);
        };
    }

    private Outcome exactly(List<IpAddress> addresses) {
        List<Family> families = service.spec().families();
        if (addresses.size() != families.size()
                || !Families.lacking(service, addresses).isEmpty()) {
            return new Outcome.Waits(new Reason.WrongFamilies(addresses, families));
        }
        Pool pool = rules.pools().covering(addresses).orElse(null);
        if (pool == null) {
            return new Outcome.Waits(rules.pools()
                    .originOf(service, addresses)
                    .<Reason>map(faulty -> new Reason.PoolSetAside(faulty.name()))
                    .orElse(new Reason.NotInOnePool(addresses)));
        }
        addresses.forEach(address -> needs.add(new Waitlist.Need.Address(address)));
        return service.requestedPool()
                .filter(name -> !name.equals(pool.name()))
                .<Reason>map(name -> new Reason.NotInRequestedPool(pool.name(), name))
                .or(() -> rules.refusal(pool, service, addresses))
                .or(() -> ledger.obstacle(addresses, terms))
                .<Outcome>map(Outcome.Waits::new)
                .orElseGet(() -> new Outcome.Holds(addresses, pool.name(), Basis.REQUESTED_ADDRESS, Optional.empty()));
    }

    private Outcome fromNamedPool(String name) {
        Pool pool = rules.pools().named(name).orElse(null);
        if (pool == null) {
            return new Outcome.Waits(
                    rules.pools().faulty().contains(name)
                            ? new Reason.PoolSetAside(name)
                            : new Reason.UnknownPool(name));
        }
        return rules.refusal(pool, service)
                .<Outcome>map(Outcome.Waits::new)
                .or(() -> bestOf(List.of(pool), Basis.REQUESTED_POOL))
                .orElseGet(() ->
                        new Outcome.Waits(shortage(List.of(pool), service.spec().families())));
    }

    private Outcome fromAnyPool() {
        List<Pool> pinned = rules.pinnedTo(service);
        return bestOf(pinned, Basis.PINNED_POOL)
                .or(() -> bestOf(rules.unpinned(), Basis.UNPINNED_POOL))
                .orElseGet(() -> {
                    List<Pool> tried = Stream.concat(pinned.stream(), rules.unpinned().stream())
                            .toList();
                    return new Outcome.Waits(
                            tried.isEmpty()
                                    ? new Reason.NoOpenPool(
                                            !rules.pools().inForce().isEmpty(),
                                            rules.pools().faulty())
                                    : shortage(tried, service.spec().families()));
                });
    }

    /** The first pool with every family; failing that, if one will do, the first with the primary, then the other. */
    private Optional<Outcome> bestOf(List<Pool> tier, Basis basis) {
        List<Family> families = service.spec().families();
        var choices = new ArrayList<List<Family>>();
        choices.add(families.stream().sorted().toList());
        if (families.size() > 1 && Families.mayLackOne(service)) {
            families.forEach(family -> choices.add(List.of(family)));
        }
        for (List<Family> choice : choices) {
            for (Pool pool : tier) {
                List<IpAddress> found = choice.stream()
                        .flatMap(family -> available(pool, family).stream())
                        .toList();
                if (found.size() == choice.size()) {
                    Optional<Reason> unmet = Optional.of(Families.lacking(service, found))
                            .filter(lacking -> !lacking.isEmpty())
                            .map(lacking -> shortage(List.of(pool), lacking));
                    return Optional.of(new Outcome.Holds(List.copyOf(found), pool.name(), basis, unmet));
                }
            }
        }
        return Optional.empty();
    }

    private Optional<IpAddress> available(Pool pool, Family family) {
        Optional<IpAddress> address = ledger.firstAvailable(pool, family, terms);
        if (address.isEmpty() && pool.has(family)) {
            needs.add(new Waitlist.Need.Room(pool.name(), family));
            terms.sharingKey().ifPresent(key -> needs.add(new Waitlist.Need.Sharer(key)));
        }
        return address;
    }

    private Reason shortage(List<Pool> pools, List<Family> families) {
        List<String> names = pools.stream().map(Pool::name).toList();
        boolean couldServe = pools.stream()
                .anyMatch(pool -> Families.mayLackOne(service)
                        ? families.stream().anyMatch(pool::has)
                        : families.stream().allMatch(pool::has));
        return couldServe ? new Reason.PoolsFull(names, families) : new Reason.FamilyMissing(names, families);
    }
}
