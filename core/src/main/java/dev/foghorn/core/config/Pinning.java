package dev.foghorn.core.config;

import dev.foghorn.core.cluster.Namespace;
import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.cluster.Service;
import java.util.List;

/** A pool's {@code serviceAllocation}: which Services may use it, and how early it is tried. */
public record Pinning(
        int priority, List<String> namespaces, List<Selector> namespaceSelectors, List<Selector> serviceSelectors) {

    /** Selectors that match no namespace admit none: a reserved pool fails closed. */
    public boolean admitsNamespace(Namespace namespace) {
        return (namespaces.isEmpty() && namespaceSelectors.isEmpty())
                || namespaces.contains(namespace.name())
                || Selector.anyMatches(namespaceSelectors, namespace.labels());
    }

    public boolean admitsLabelsOf(Service service) {
        return Selector.allows(serviceSelectors, service.labels());
    }

    void check(Findings findings) {
        findings.checkNoRepeats("spec.serviceAllocation.namespaces", namespaces);
        findings.checkSelectors("spec.serviceAllocation.namespaceSelectors", namespaceSelectors);
        findings.checkSelectors("spec.serviceAllocation.serviceSelectors", serviceSelectors);
        if (priority < 0) {
            findings.warning(
                    "spec.serviceAllocation.priority",
                    "is negative, so this pool is tried last",
                    "Use 1 for the pool to try first");
        }
    }
}
