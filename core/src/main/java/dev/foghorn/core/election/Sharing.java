package dev.foghorn.core.election;

import static java.util.Objects.requireNonNull;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.election.Prospect.Wanted;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Joins Services into sharing groups, and redoes only the groups that a change touches. */
final class Sharing {
    private final Map<ServiceKey, Wanted> services = new HashMap<>();
    private final Map<IpAddress, List<ServiceKey>> users = new HashMap<>();
    private final Map<IpAddress, SharingGroup> groups = new HashMap<>();
    private final Set<IpAddress> touched = new HashSet<>();

    /** Null takes the Service out. */
    void set(ServiceKey key, @Nullable Wanted now) {
        Wanted before = now == null ? services.remove(key) : services.put(key, now);
        if (before != null) {
            for (IpAddress address : before.addresses()) {
                users.computeIfPresent(address, (_, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
            }
            touched.addAll(before.addresses());
        }
        if (now != null) {
            now.addresses()
                    .forEach(address -> users.computeIfAbsent(address, _ -> new ArrayList<>(1))
                            .add(key));
            touched.addAll(now.addresses());
        }
    }

    /** Adds the members of every group that changed to {@code affected}. */
    PlanChange regroup(Set<ServiceKey> affected) {
        var before = new HashMap<IpAddress, SharingGroup>();
        for (IpAddress address : List.copyOf(touched)) {
            SharingGroup old = groups.get(address);
            if (old != null) {
                before.put(old.addresses().getFirst(), old);
                old.addresses().forEach(groups::remove);
                touched.addAll(old.addresses());
            }
        }
        var added = new ArrayList<SharingGroup>();
        for (IpAddress address : new TreeSet<>(touched)) {
            if (users.containsKey(address) && !groups.containsKey(address)) {
                SharingGroup group = group(linkedTo(address));
                group.addresses().forEach(member -> groups.put(member, group));
                if (!before.remove(group.addresses().getFirst(), group)) {
                    added.add(group);
                    affected.addAll(group.services());
                }
            }
        }
        touched.clear();
        return new PlanChange(List.copyOf(before.values()), List.copyOf(added), affected);
    }

    private SortedMap<ServiceKey, Wanted> linkedTo(IpAddress start) {
        var members = new TreeMap<ServiceKey, Wanted>();
        var seen = new HashSet<>(List.of(start));
        var waiting = new ArrayDeque<>(seen);
        while (!waiting.isEmpty()) {
            for (ServiceKey key : users.getOrDefault(waiting.remove(), List.of())) {
                Wanted service = requireNonNull(services.get(key));
                members.put(key, service);
                service.addresses().stream().filter(seen::add).forEach(waiting::add);
            }
        }
        return members;
    }

    private static SharingGroup group(SortedMap<ServiceKey, Wanted> members) {
        Collection<Wanted> all = members.values();
        return new SharingGroup(
                List.copyOf(all.stream()
                        .flatMap(service -> service.addresses().stream())
                        .distinct()
                        .sorted()
                        .toList()),
                all.stream()
                        .map(service -> service.addresses().getFirst())
                        .min(IpAddress::compareTo)
                        .orElseThrow()
                        .toString(),
                List.copyOf(members.keySet()),
                candidates(all));
    }

    /** A node that serves all the Services is best, but one that serves some is better than nobody. */
    private static Map<String, Candidate> candidates(Collection<Wanted> services) {
        Map<String, Candidate> first = services.iterator().next().candidates();
        if (services.stream().allMatch(service -> service.candidates().equals(first))) {
            return first;
        }
        var merged = new HashMap<String, Candidate>();
        services.forEach(service -> service.candidates().forEach(merged::putIfAbsent));
        merged.replaceAll((node, any) -> new Candidate(
                services.stream().mapToInt(service -> shortfall(service, node)).sum(), any.score(), any.interfaces()));
        return Map.copyOf(merged);
    }

    private static int shortfall(Wanted service, String node) {
        Candidate candidate = service.candidates().get(node);
        return candidate != null ? candidate.shortfall() : service.addresses().size() * Candidate.UNSERVED;
    }
}
