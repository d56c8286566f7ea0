package dev.foghorn.protocol.layer2;

import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.election.SharingGroup;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The holders that ServiceL2Statuses name. They may be stale, so they count only where nothing better is known. */
final class Records {
    private final Map<ServiceKey, String> holders = new HashMap<>();

    void put(ServiceKey service, Optional<String> node) {
        holders.compute(service, (_, _) -> node.orElse(null));
    }

    @Nullable
    String holderOf(SharingGroup group) {
        for (ServiceKey service : group.services()) {
            String node = holders.get(service);
            if (node != null) {
                return node;
            }
        }
        return null;
    }
}
