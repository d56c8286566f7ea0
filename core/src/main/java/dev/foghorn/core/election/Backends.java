package dev.foghorn.core.election;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.EndpointSlice.Endpoints;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Service's endpoints, as they bear on the election. Those of one family are no use to an address of the other. */
record Backends(Collection<EndpointSlice> slices, List<IpAddress> addresses) {
    boolean anyUsable() {
        return addresses.stream().flatMap(this::usableFor).findAny().isPresent();
    }

    /** For {@code externalTrafficPolicy: Local}: the candidates that have endpoints, marked down for what they lack. */
    Map<String, Candidate> narrow(Map<String, Candidate> candidates) {
        var credit = new HashMap<String, Integer>();
        for (IpAddress address : addresses) {
            var forAddress = new HashMap<String, Integer>();
            usableFor(address).forEach(endpoints -> forAddress.merge(endpoints.node(), worth(endpoints), Math::max));
            forAddress.forEach((node, worth) -> credit.merge(node, worth, Integer::sum));
        }
        var narrowed = new HashMap<String, Candidate>();
        credit.forEach((node, worth) -> {
            Candidate candidate = candidates.get(node);
            if (candidate != null) {
                narrowed.put(node, candidate.shortOf(addresses.size() * Candidate.UNSERVED - worth));
            }
        });
        return Map.copyOf(narrowed);
    }

    private static int worth(Endpoints endpoints) {
        return Candidate.UNSERVED - (endpoints.ready() && !endpoints.terminating() ? 0 : Candidate.ONLY_TERMINATING);
    }

    private Stream<Endpoints> usableFor(IpAddress address) {
        return slices.stream().flatMap(slice -> slice.usableFor(address.family()));
    }
}
