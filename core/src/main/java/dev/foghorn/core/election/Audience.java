package dev.foghorn.core.election;

import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.config.L2Advertisement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The nodes that a set of advertisements allows, and why it does not allow the rest. Many Services share one. */
record Audience(Map<String, Candidate> candidates, Map<String, Verdict> refused) {
    static Audience of(List<L2Advertisement> advertisements, Collection<Node> nodes, boolean ignoreExcludeLabel) {
        var candidates = new HashMap<String, Candidate>();
        var refused = new HashMap<String, Verdict>();
        for (Node node : nodes) {
            List<L2Advertisement> selecting = advertisements.stream()
                    .filter(advertisement -> advertisement.scope().selects(node))
                    .toList();
            Optional<Verdict> refusal =
                    selecting.isEmpty() ? Optional.of(Verdict.NOT_SELECTED) : Verdict.against(node, ignoreExcludeLabel);
            if (refusal.isPresent()) {
                refused.put(node.name(), refusal.get());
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
