package dev.foghorn.core.cluster;

import dev.foghorn.core.address.Family;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where some of a Service's backends run. Pod addresses are left out and equal endpoints are merged, so replacing a Pod
 * by another on the same node changes nothing here.
 *
 * @param name unique within the Service's namespace
 * @param family absent for a slice of host names
 */
public record EndpointSlice(ServiceKey service, String name, Optional<Family> family, Set<Endpoints> endpoints) {

    /** Endpoints of one family are no use to an address of the other. */
    public Stream<Endpoints> usableFor(Family wanted) {
        return family.equals(Optional.of(wanted)) ? endpoints.stream().filter(Endpoints::usable) : Stream.empty();
    }

    /**
     * The endpoints of one node that are in one state.
     *
     * @param node empty for endpoints outside the cluster
     */
    public record Endpoints(String node, boolean ready, boolean serving, boolean terminating, int count) {
        /** A terminating Pod that still serves counts. */
        public boolean usable() {
            return ready || serving;
        }
    }
}
