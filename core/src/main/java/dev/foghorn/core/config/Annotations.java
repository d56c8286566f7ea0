package dev.foghorn.core.config;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** The {@code foghorn.dev/} annotations of one configuration object. No schema checks these, so we must. */
final class Annotations {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

    private final Map<String, String> values;
    private final Findings findings;

    Annotations(Map<String, String> values, List<String> known, Findings findings) {
        this.values = values;
        this.findings = findings;
        values.keySet().stream()
                .filter(key -> !known.contains(key))
                .sorted()
                .forEach(key -> findings.warning(
                        field(key), "means nothing on this kind", "Remove it, or use " + String.join(" or ", known)));
    }

    static String field(String key) {
        return "metadata.annotations[" + key + "]";
    }

    String text(String key) {
        return values.getOrDefault(key, "").strip();
    }

    OptionalLong number(String key, long least, long most) {
        String typed = text(key);
        if (NUMBER.matcher(typed).matches()) {
            long number = Long.parseLong(typed);
            findings.checkRange(field(key), number, least, most);
            return OptionalLong.of(number);
        }
        if (!typed.isEmpty()) {
            findings.error(field(key), "is " + Problem.quote(typed), Findings.useRange(least, most));
        }
        return OptionalLong.empty();
    }
}
