package dev.foghorn.core.election;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.ServiceKey;
import java.util.List;
import java.util.Map;

/**
 * Addresses that must be on one node, because a Service has two of them or several Services share one.
 *
 * @param electedBy the canonical text of the address that breaks ties
 * @param candidates by node name; never empty. Groups with the same candidates share one map.
 */
public record SharingGroup(
        List<IpAddress> addresses, String electedBy, List<ServiceKey> services, Map<String, Candidate> candidates) {
    /** Leaves out the candidates, who may be thousands. */
    @Override
    public String toString() {
        return addresses + " of " + services;
    }
}
