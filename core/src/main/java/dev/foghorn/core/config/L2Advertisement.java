package dev.foghorn.core.config;

import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Selector;
import java.util.List;

/**
 * Asks for some pools' addresses to be announced with ARP and NDP.
 *
 * @param interfaces exact names; empty means every usable interface
 */
public record L2Advertisement(Metadata metadata, Scope scope, List<String> interfaces, List<Preference> preferences)
        implements ConfigObject {
    private static final int HEAVIEST = 100;

    public record Preference(int weight, Selector nodes) {}

    /** The sum of the weights of the preferences that the node matches. */
    public int score(Node node) {
        return preferences.stream()
                .filter(preference -> preference.nodes().matches(node.labels()))
                .mapToInt(Preference::weight)
                .sum();
    }

    void check(Findings findings) {
        scope.check(findings);
        for (int i = 0; i < preferences.size(); i++) {
            String field = Findings.element("spec.preferredNodeSelectors", i);
            Preference preference = preferences.get(i);
            findings.checkWellFormed(field + ".preference", preference.nodes());
            findings.checkRange(field + ".weight", preference.weight(), 1, HEAVIEST);
        }
    }
}
