package dev.foghorn.core.config;

import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.cluster.Service;
import java.util.List;

/** What an advertisement of either kind applies to. An empty list sets no limit. */
public record Scope(
        List<String> pools,
        List<Selector> poolSelectors,
        List<Selector> nodeSelectors,
        List<Selector> serviceSelectors) {
    public static final Scope EVERYTHING = new Scope(List.of(), List.of(), List.of(), List.of());

    public boolean selects(Origin pool) {
        return (pools.isEmpty() && poolSelectors.isEmpty())
                || pools.contains(pool.name())
                || Selector.anyMatches(poolSelectors, pool.metadata().labels());
    }

    public boolean selects(Node node) {
        return Selector.allows(nodeSelectors, node.labels());
    }

    public boolean selects(Service service) {
        return Selector.allows(serviceSelectors, service.labels());
    }

    void check(Findings findings) {
        findings.checkNoRepeats("spec.ipAddressPools", pools);
        findings.checkSelectors("spec.ipAddressPoolSelectors", poolSelectors);
        findings.checkSelectors("spec.nodeSelectors", nodeSelectors);
        findings.checkSelectors("spec.serviceSelectors", serviceSelectors);
    }
}
