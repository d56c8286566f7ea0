package dev.foghorn.core.cluster;

import java.util.List;
import java.util.Map;

/** A Kubernetes label selector, as written. The empty selector matches everything. */
public record Selector(Map<String, String> matchLabels, List<Expression> matchExpressions) {

    /** An operator that Kubernetes does not know matches nothing. */
    public record Expression(String key, String operator, List<String> values) {
        boolean matches(Map<String, String> labels) {
            String value = labels.get(key);
            return switch (operator) {
                case "In" -> value != null && values.contains(value);
                case "NotIn" -> value == null || !values.contains(value);
                case "Exists" -> value != null;
                case "DoesNotExist" -> value == null;
                default -> false;
            };
        }
    }

    public static Selector of(String key, String value) {
        return new Selector(Map.of(key, value), List.of());
    }

    public static boolean anyMatches(List<Selector> selectors, Map<String, String> labels) {
        return selectors.stream().anyMatch(selector -> selector.matches(labels));
    }

    /** The usual reading of a list of selectors: one match is enough, and an empty list sets no limit. */
    public static boolean allows(List<Selector> selectors, Map<String, String> labels) {
        return selectors.isEmpty() || anyMatches(selectors, labels);
    }

    public boolean matches(Map<String, String> labels) {
        return labels.entrySet().containsAll(matchLabels.entrySet())
                && matchExpressions.stream().allMatch(expression -> expression.matches(labels));
    }
}
