package dev.foghorn.core.address;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A mutable set of addresses, kept as runs, so that finding the next gap is one look-up however long the run is. */
public final class AddressSet {
    /** First address to last. Runs never touch. */
    private final NavigableMap<IpAddress, IpAddress> runs = new TreeMap<>();

    public boolean isEmpty() {
        return runs.isEmpty();
    }

    public void add(IpAddress address) {
        if (runAround(address).isEmpty()) {
            IpAddress first = address.previous()
                    .flatMap(this::runAround)
                    .map(AddressRange::first)
                    .orElse(address);
            IpAddress last = address.next().map(runs::remove).orElse(address);
            runs.put(first, last);
        }
    }

    public void remove(IpAddress address) {
        runAround(address).ifPresent(run -> {
            runs.remove(run.first());
            address.previous().filter(run::contains).ifPresent(before -> runs.put(run.first(), before));
            address.next().filter(run::contains).ifPresent(after -> runs.put(after, run.last()));
        });
    }

    /** The lowest address of the same family, from this one up, that is not in the set. */
    public Optional<IpAddress> nextAbsent(IpAddress from) {
        return runAround(from).map(run -> run.last().next()).orElse(Optional.of(from));
    }

    /** The lowest address of the same family, from this one up, that is in the set. */
    public Optional<IpAddress> nextPresent(IpAddress from) {
        return runAround(from).isPresent()
                ? Optional.of(from)
                : Optional.ofNullable(runs.higherKey(from)).filter(first -> first.family() == from.family());
    }

    public long countIn(AddressRange range) {
        IpAddress from = runAround(range.first()).map(AddressRange::first).orElse(range.first());
        return runs.subMap(from, true, range.last(), true).entrySet().stream()
                .map(run -> new AddressRange(
                        range.contains(run.getKey()) ? run.getKey() : range.first(),
                        range.contains(run.getValue()) ? run.getValue() : range.last()))
                .mapToLong(part -> part.size().longValueExact())
                .sum();
    }

    private Optional<AddressRange> runAround(IpAddress address) {
        return Optional.ofNullable(runs.floorEntry(address))
                .map(run -> new AddressRange(run.getKey(), run.getValue()))
                .filter(run -> run.contains(address));
    }
}
