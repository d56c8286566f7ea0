package dev.foghorn.core.election;

import dev.foghorn.core.cluster.ServiceKey;
import java.util.List;
import java.util.Set;

/**
 * The difference between one plan and the next. A group that changed is in both lists.
 *
 * @param services those whose part in the plan, or whose reason for having none, may have changed
 */
public record PlanChange(List<SharingGroup> removed, List<SharingGroup> added, Set<ServiceKey> services) {
    public boolean changesGroups() {
        return !removed.isEmpty() || !added.isEmpty();
    }
}
