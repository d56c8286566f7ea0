package dev.foghorn.core.allocate;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import java.util.List;
import java.util.Optional;

/**
 * The outcome for one version of a Service.
 *
 * @param eviction why it may not keep the addresses in its status
 */
public record Decision(Service service, Outcome outcome, Optional<Reason> eviction) {
    public List<IpAddress> addresses() {
        return outcome.addresses();
    }

    /** The value of the allocated-from annotation. */
    public Optional<String> pool() {
        return outcome instanceof Outcome.Holds holds ? Optional.of(holds.pool()) : Optional.empty();
    }

    /** Whether a version of the Service already says what was decided. */
    public boolean isShownBy(Service version) {
        return version.ingress().equals(addresses()) && version.allocatedFrom().equals(pool());
    }

    boolean addsAddress() {
        return !service.ingress().containsAll(addresses());
    }

    public boolean needsWrite() {
        return !isShownBy(service);
    }
}
