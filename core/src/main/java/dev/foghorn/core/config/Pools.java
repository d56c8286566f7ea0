package dev.foghorn.core.config;

import dev.foghorn.core.address.AddressRange;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pools in force and those set aside, with a look-up by address that does not grow with their size. */
public final class Pools {
    static final Pools NONE = new Pools();

    private record Entry(AddressRange range, Pool pool) {}

    private final Map<String, Pool> inForce = new TreeMap<>();
    private final Map<String, Origin.FaultyPool> faulty = new TreeMap<>();
    private final NavigableMap<IpAddress, Entry> byFirstAddress = new TreeMap<>();

    private Pools() {}

    /** Loads the specs, which come oldest first, and adds what is wrong with them to {@code problems}. */
    Pools reload(List<PoolSpec> specs, List<Problem> problems) {
        var next = new Pools();
        specs.forEach(spec -> problems.addAll(next.load(spec)));
        // Last good versions come second, so that memory never sets aside a pool that a fresh process would accept.
        for (PoolSpec spec : specs) {
            named(spec.name())
                    .filter(lastGood -> next.faulty.containsKey(spec.name()))
                    .filter(lastGood ->
                            lastGood.metadata().ref().equals(spec.metadata().ref()))
                    .filter(lastGood -> lastGood.ranges().stream()
                            .allMatch(range -> next.overlapping(range).isEmpty()))
                    .ifPresent(next::admit);
        }
        return next;
    }

    private List<Problem> load(PoolSpec spec) {
        var findings = new Findings(spec);
        List<AddressRange> ranges = readRanges(spec, findings);
        spec.pinning().ifPresent(pinning -> pinning.check(findings));
        if (findings.isSound()) {
            admit(new Pool(spec.metadata(), ranges, spec.autoAssign(), spec.avoidBuggyIps(), spec.pinning()));
        } else {
            faulty.put(spec.name(), new Origin.FaultyPool(spec.metadata(), ranges));
        }
        return findings.problems();
    }

    private List<AddressRange> readRanges(PoolSpec spec, Findings findings) {
        if (spec.addresses().isEmpty()) {
            findings.error("spec.addresses", "is empty", "List at least one CIDR, range or address");
        }
        var ranges = new ArrayList<AddressRange>();
        for (int i = 0; i < spec.addresses().size(); i++) {
            String field = Findings.element("spec.addresses", i);
            String typed = spec.addresses().get(i);
            new PoolEntry(field, typed, findings).read().ifPresent(range -> {
                ranges.stream()
                        .filter(range::overlaps)
                        .findFirst()
                        .map(earlier -> earlier + " in the same pool")
                        .or(() -> overlapping(range)
                                .map(older -> older.range + " in the older pool " + Problem.quote(older.pool.name())))
                        .ifPresent(other -> findings.error(
                                field,
                                "is " + Problem.quote(typed) + ", which overlaps " + other,
                                "Remove the overlap from one of them"));
                ranges.add(range);
            });
        }
        return List.copyOf(ranges);
    }

    private void admit(Pool pool) {
        inForce.put(pool.name(), pool);
        pool.ranges().forEach(range -> byFirstAddress.put(range.first(), new Entry(range, pool)));
    }

    private Optional<Entry> overlapping(AddressRange range) {
        return Optional.ofNullable(byFirstAddress.floorEntry(range.last()))
                .map(Map.Entry::getValue)
                .filter(entry -> entry.range.overlaps(range));
    }

    /** The pools that give out addresses, in name order. A last good version counts. */
    public Collection<Pool> inForce() {
        return Collections.unmodifiableCollection(inForce.values());
    }

    /** The names of the pools whose present version is faulty, in order. */
    public List<String> faulty() {
        return List.copyOf(faulty.keySet());
    }

    public Optional<Pool> named(String name) {
        return Optional.ofNullable(inForce.get(name));
    }

    public Optional<Pool> covering(IpAddress address) {
        return overlapping(new AddressRange(address, address)).map(Entry::pool);
    }

    /** The one pool in force that covers all of these addresses. */
    public Optional<Pool> covering(List<IpAddress> addresses) {
        return addresses.stream()
                .findFirst()
                .flatMap(this::covering)
                .filter(pool -> addresses.stream().allMatch(pool::covers));
    }

    /**
     * Where a Service's addresses came from. The typo in a faulty pool may be in the very entry that held them, so such
     * a pool is also recognised by the name recorded on the Service.
     */
    public Optional<Origin> originOf(Service service, List<IpAddress> addresses) {
        if (addresses.isEmpty()) {
            return Optional.empty();
        }
        Optional<Pool> sound = covering(addresses);
        if (!sound.map(Pool::name).equals(service.allocatedFrom())) {
            Optional<Origin> recorded = service.allocatedFrom().map(faulty::get);
            if (recorded.isPresent()) {
                return recorded;
            }
        }
        return sound.<Origin>map(pool -> pool)
                .or(() -> faulty.values().stream()
                        .filter(pool -> addresses.stream().allMatch(pool::covers))
                        .findFirst());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Pools that && inForce.equals(that.inForce) && faulty.equals(that.faulty);
    }

    @Override
    public int hashCode() {
        return Objects.hash(inForce, faulty);
    }
}
