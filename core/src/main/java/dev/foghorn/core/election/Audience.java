package dev.foghorn.core.election;

import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.config.L2Advertisement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The nodes that a set of advertisements allows, and why it does not allow the rest. Many Services share one. */
record Audience(Map<String, Candidate> candidates, Map<String, Verdict> refused) {
    static Audience of(List<L2Advertisement> advertisements, Collection<Node> nodes, boolean ignoreExcludeLabel) {
        var candidates = new HashMap<String, Candidate>();
        var refused = new HashMap<String, Verdict>();
        for (Node node : nodes) {
            List<L2Advertisement> selecting = advertisements.stream()
                    .filter(advertisement -> advertisement.scope().selects(node))
                    .toList();
            if (selecting.isEmpty()) {
                refused.put(node.name(), Verdict.NOT_SELECTED);
            } else if (!ignoreExcludeLabel && node.labels().containsKey(Layer2Planner.EXCLUDE_LABEL)) {
                refused.put(node.name(), Verdict.EXCLUDED_BY_LABEL);
            } else if (node.networkUnavailable()) {
                refused.put(node.name(), Verdict.NETWORK_UNAVAILABLE);
            } else {
                int score = selecting.stream()
                        .mapToInt(advertisement -> advertisement.score(node))
                        .sum();
                var interfaces = Interfaces.anyOf(
                        selecting.stream().map(L2Advertisement::interfaces).toList());
                candidates.put(node.name(), new Candidate(0, score, interfaces));
            }
        }
        return new Audience(Map.copyOf(candidates), Map.copyOf(refused));
    }
}
