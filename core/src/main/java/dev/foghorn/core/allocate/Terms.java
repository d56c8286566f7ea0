package dev.foghorn.core.allocate;

import dev.foghorn.core.allocate.Reason.Clash;
import dev.foghorn.core.cluster.Service;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What decides whether two Services may share an address.
 *
 * @param backends the Pod selector under {@code externalTrafficPolicy: Local}, since the one node that announces the
 *     address must then have the Pods of all its Services; otherwise empty
 */
record Terms(Optional<String> sharingKey, Map<String, String> backends, List<Service.Port> ports) {
    static Terms of(Service service) {
        Service.Spec spec = service.spec();
        boolean local = spec.trafficPolicy() == Service.TrafficPolicy.LOCAL;
        return new Terms(service.sharingKey(), local ? spec.selector() : Map.of(), spec.ports());
    }

    /** The first rule that stops a Service on these terms from joining a holder. */
    Optional<Clash> clashWith(Terms holder) {
        if (sharingKey.isEmpty()) {
            return Optional.of(new Clash.NoKey());
        }
        if (!sharingKey.equals(holder.sharingKey)) {
            return Optional.of(new Clash.OtherKey());
        }
        for (Service.Port port : ports) {
            if (holder.ports.contains(port)) {
                return Optional.of(new Clash.SamePort(port));
            }
        }
        return backends.equals(holder.backends) ? Optional.empty() : Optional.of(new Clash.OtherBackends());
    }
}
