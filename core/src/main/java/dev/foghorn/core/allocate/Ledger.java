package dev.foghorn.core.allocate;

import dev.foghorn.core.address.AddressRange;
import dev.foghorn.core.address.AddressSet;
import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.Pool;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/** Which Services claim which addresses. Every index here is derived in one place, {@link #put}. */
final class Ledger {
    private record Claim(Terms terms, Set<IpAddress> addresses) {}

    /** The Services that could share with each other, ports allowing; or those of them that use one port. */
    private record Group(String sharingKey, Map<String, String> backends, Optional<Service.Port> port) {}

    private final Map<ServiceKey, Claim> claims = new HashMap<>();
    private final Map<IpAddress, Map<ServiceKey, Terms>> claimants = new HashMap<>();
    private final AddressSet claimed = new AddressSet();
    private final Map<Group, AddressSet> claimedByGroup = new HashMap<>();

    /** Replaces a Service's claims, and returns the addresses that others may now find easier to get. */
    List<IpAddress> put(ServiceKey service, Terms terms, Collection<IpAddress> addresses) {
        var claim = new Claim(terms, Set.copyOf(addresses));
        Claim old = claims.get(service);
        if (claim.equals(old)) {
            return List.of();
        }
        List<IpAddress> withdrawn = remove(service);
        for (IpAddress address : claim.addresses) {
            claims.put(service, claim);
            claimants
                    .computeIfAbsent(address, _ -> LinkedHashMap.newLinkedHashMap(1))
                    .put(service, terms);
            claimed.add(address);
            groupsOf(terms)
                    .forEach(group -> claimedByGroup
                            .computeIfAbsent(group, _ -> new AddressSet())
                            .add(address));
        }
        boolean sameTerms = old != null && old.terms.equals(terms);
        return withdrawn.stream()
                .filter(address -> !sameTerms || !claim.addresses.contains(address))
                .toList();
    }

    /** Withdraws a Service's claims, and returns their addresses. */
    List<IpAddress> remove(ServiceKey service) {
        Claim claim = claims.remove(service);
        if (claim == null) {
            return List.of();
        }
        for (IpAddress address : claim.addresses) {
            Map<ServiceKey, Terms> others = Objects.requireNonNull(claimants.get(address));
            others.remove(service);
            if (others.isEmpty()) {
                claimants.remove(address);
                claimed.remove(address);
            }
            for (Group group : groupsOf(claim.terms)) {
                if (others.values().stream().noneMatch(other -> isIn(group, other))) {
                    claimedByGroup.computeIfPresent(group, (_, addresses) -> {
                        addresses.remove(address);
                        return addresses.isEmpty() ? null : addresses;
                    });
                }
            }
        }
        return List.copyOf(claim.addresses);
    }

    /** The terms of one of the address's claimants, if it has any. */
    Optional<Terms> anyClaimOn(IpAddress address) {
        return claimants.getOrDefault(address, Map.of()).values().stream().findFirst();
    }

    /** The first claimant, of those that count, that will not share one of these addresses on these terms. */
    Optional<Reason> obstacle(List<IpAddress> addresses, Terms terms, BiPredicate<ServiceKey, IpAddress> counts) {
        for (IpAddress address : addresses) {
            for (var claimant : claimants.getOrDefault(address, Map.of()).entrySet()) {
                Optional<Reason.Clash> clash = terms.clashWith(claimant.getValue());
                if (clash.isPresent() && counts.test(claimant.getKey(), address)) {
                    return Optional.of(new Reason.AddressTaken(address, claimant.getKey(), clash.get()));
                }
            }
        }
        return Optional.empty();
    }

    Optional<Reason> obstacle(List<IpAddress> addresses, Terms terms) {
        return obstacle(addresses, terms, (_, _) -> true);
    }

    /** The pool's first address of this family that is free or can be shared: entries as written, each from its start. */
    Optional<IpAddress> firstAvailable(Pool pool, Family family, Terms terms) {
        return firstIn(
                pool,
                family,
                range -> Stream.concat(firstFree(pool, range).stream(), firstShareable(pool, range, terms).stream())
                        .min(Comparator.naturalOrder()));
    }

    boolean hasFree(Pool pool, Family family) {
        return firstIn(pool, family, range -> firstFree(pool, range)).isPresent();
    }

    long countClaimed(Pool pool, Family family) {
        return pool.ranges().stream()
                .filter(range -> range.family() == family)
                .mapToLong(claimed::countIn)
                .sum();
    }

    private static Optional<IpAddress> firstIn(
            Pool pool, Family family, Function<AddressRange, Optional<IpAddress>> search) {
        return pool.ranges().stream()
                .filter(range -> range.family() == family)
                .flatMap(range -> search.apply(range).stream())
                .findFirst();
    }

    private Optional<IpAddress> firstFree(Pool pool, AddressRange range) {
        Optional<IpAddress> free = claimed.nextAbsent(range.first());
        while (free.filter(range::contains).filter(pool::avoids).isPresent()) {
            free = free.flatMap(IpAddress::next).flatMap(claimed::nextAbsent);
        }
        return free.filter(range::contains);
    }

    private Optional<IpAddress> firstShareable(Pool pool, AddressRange range, Terms terms) {
        List<Group> groups = groupsOf(terms);
        AddressSet ofGroup = groups.isEmpty() ? null : claimedByGroup.get(groups.getFirst());
        if (ofGroup == null) {
            return Optional.empty();
        }
        List<AddressSet> portInUse = groups.stream()
                .skip(1)
                .map(claimedByGroup::get)
                .filter(Objects::nonNull)
                .toList();
        Optional<IpAddress> candidate = ofGroup.nextPresent(range.first());
        while (candidate.filter(range::contains).isPresent()) {
            IpAddress address = candidate.orElseThrow();
            // Whole runs on which a port is taken are skipped, or a thousand Services on port 80 would each try them
            // all.
            for (AddressSet busy : portInUse) {
                candidate = candidate.flatMap(busy::nextAbsent);
            }
            if (candidate.equals(Optional.of(address))) {
                if (!pool.avoids(address) && obstacle(List.of(address), terms).isEmpty()) {
                    return candidate;
                }
                candidate = address.next();
            }
            candidate = candidate.flatMap(ofGroup::nextPresent);
        }
        return Optional.empty();
    }

    /** The whole group first, then one for each port. None for a Service that does not share. */
    private static List<Group> groupsOf(Terms terms) {
        return terms.sharingKey()
                .map(key -> Stream.concat(
                                Stream.of(Optional.<Service.Port>empty()),
                                terms.ports().stream().map(Optional::of))
                        .map(port -> new Group(key, terms.backends(), port))
                        .toList())
                .orElse(List.of());
    }

    private static boolean isIn(Group group, Terms terms) {
        return group.port.map(terms.ports()::contains).orElse(true)
                && terms.sharingKey().equals(Optional.of(group.sharingKey))
                && terms.backends().equals(group.backends);
    }
}
