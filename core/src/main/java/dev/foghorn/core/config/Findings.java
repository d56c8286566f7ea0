package dev.foghorn.core.config;

import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Collects the problems of one object, and holds the checks that several kinds share. */
final class Findings {
    private static final String NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
    private static final Pattern LABEL_KEY = Pattern.compile("([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?" + NAME);
    private static final Pattern LABEL_VALUE = Pattern.compile("(" + NAME + ")?");

    private final ObjectRef object;
    private final List<Problem> problems = new ArrayList<>();

    Findings(ConfigObject object) {
        this.object = object.metadata().ref();
    }

    void error(String field, String wrong, String mend) {
        problems.add(new Problem(Problem.Severity.ERROR, object, field, wrong, mend));
    }

    void warning(String field, String wrong, String mend) {
        problems.add(new Problem(Problem.Severity.WARNING, object, field, wrong, mend));
    }

    boolean isSound() {
        return problems.stream().noneMatch(Problem::isError);
    }

    List<Problem> problems() {
        return List.copyOf(problems);
    }

    static String element(String field, int index) {
        return field + "[" + index + "]";
    }

    static String useRange(long least, long most) {
        return "Use a number from " + least + " to " + most;
    }

    /** Returns whether the value is in range. */
    boolean checkRange(String field, long value, long least, long most) {
        boolean inRange = value >= least && value <= most;
        if (!inRange) {
            error(field, "is " + value, useRange(least, most));
        }
        return inRange;
    }

    void checkNoRepeats(String field, List<?> items) {
        var firstSeen = new HashMap<Object, Integer>();
        for (int i = 0; i < items.size(); i++) {
            Integer earlier = firstSeen.putIfAbsent(items.get(i), i);
            if (earlier != null) {
                error(element(field, i), "repeats " + element(field, earlier), "Remove one of them");
            }
        }
    }

    void checkSelectors(String field, List<Selector> selectors) {
        checkNoRepeats(field, selectors);
        for (int i = 0; i < selectors.size(); i++) {
            checkWellFormed(element(field, i), selectors.get(i));
            String expressionsField = element(field, i) + ".matchExpressions";
            List<Selector.Expression> expressions = selectors.get(i).matchExpressions();
            checkNoRepeats(expressionsField, expressions);
            for (int j = 0; j < expressions.size(); j++) {
                checkNoRepeats(
                        element(expressionsField, j) + ".values",
                        expressions.get(j).values());
            }
        }
    }

    void checkWellFormed(String field, Selector selector) {
        new TreeMap<>(selector.matchLabels())
                .forEach((key, value) -> checkLabel(field + ".matchLabels", key, List.of(value)));
        for (int i = 0; i < selector.matchExpressions().size(); i++) {
            checkExpression(
                    element(field + ".matchExpressions", i),
                    selector.matchExpressions().get(i));
        }
    }

    private void checkExpression(String field, Selector.Expression expression) {
        checkLabel(field, expression.key(), expression.values());
        String operator = expression.operator();
        switch (operator) {
            case "In", "NotIn" -> {
                if (expression.values().isEmpty()) {
                    error(field + ".values", "is empty", "Give " + operator + " at least one value");
                }
            }
            case "Exists", "DoesNotExist" -> {
                if (!expression.values().isEmpty()) {
                    error(
                            field + ".values",
                            "is set, but " + operator + " takes no values",
                            "Remove them, or use In or NotIn");
                }
            }
            default ->
                error(field + ".operator", "is " + Problem.quote(operator), "Use In, NotIn, Exists or DoesNotExist");
        }
    }

    private void checkLabel(String field, String key, List<String> values) {
        String spelling = "up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end";
        if (!LABEL_KEY.matcher(key).matches()) {
            error(
                    field,
                    "has the key " + Problem.quote(key) + ", which no label can have",
                    "After any DNS prefix, use " + spelling);
        }
        for (String value : values) {
            if (!LABEL_VALUE.matcher(value).matches()) {
                error(field, "has the value " + Problem.quote(value) + ", which no label can have", "Use " + spelling);
            }
        }
    }
}
