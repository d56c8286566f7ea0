package dev.foghorn.core.cluster;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The Nodes, the Services that this load balancer serves, and their endpoints, as they now are. */
public interface Catalog {
    Collection<Node> nodes();

    Set<ServiceKey> serviceKeys();

    Optional<Service> service(ServiceKey key);

    List<EndpointSlice> slices(ServiceKey key);
}
