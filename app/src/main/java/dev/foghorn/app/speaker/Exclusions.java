package dev.foghorn.app.speaker;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Interfaces that never announce, whatever an advertisement says: those whose name contains a match of a pattern. */
record Exclusions(List<Pattern> patterns) {
    private static final String FIELD = "announcedInterfacesToExclude";
    private static final int MOST_CHARACTERS = 1 << 20;
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\^?)([a-z]+):]");

    /** No file means none. A faulty one stops the start, since answering on the wrong network can do harm. */
    static Exclusions read(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            var patterns = new ArrayList<Pattern>();
            var settings = LoadSettings.builder()
                    .setLabel(file.toString())
                    .setCodePointLimit(MOST_CHARACTERS)
                    .build();
            for (Object document : new Load(settings).loadAllFromInputStream(bytes)) {
                patterns.addAll(patterns(document));
            }
            return new Exclusions(List.copyOf(patterns));
        } catch (NoSuchFileException _) {
            return new Exclusions(List.of());
        } catch (IOException | YamlEngineException e) {
            String why = String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " ");
            throw new UncheckedIOException("cannot use %s: %s".formatted(file, why), new IOException(e));
        }
    }

    private static List<Pattern> patterns(@Nullable Object document) throws IOException {
        if (document == null || document.equals(Map.of())) {
            return List.of();
        }
        if (!(document instanceof Map<?, ?> fields) || !fields.containsKey(FIELD)) {
            throw new IOException("it has no field %s. Check the spelling".formatted(FIELD));
        }
        Object value = fields.get(FIELD);
        if (value != null && !(value instanceof List)) {
            throw new IOException(FIELD + " is not a list. Put each pattern on a line that starts with '- '");
        }
        var patterns = new ArrayList<Pattern>();
        for (Object item : value == null ? List.of() : (List<?>) value) {
            patterns.add(pattern(item, "%s[%d]".formatted(FIELD, patterns.size())));
        }
        return patterns;
    }

    private static Pattern pattern(@Nullable Object item, String field) throws IOException {
        if (!(item instanceof String || item instanceof Number)
                || item.toString().isBlank()) {
            throw new IOException(field + " is empty, or is not text. Quote the pattern, or remove it");
        }
        try {
            return Pattern.compile(withJavaClasses(item.toString().strip()));
        } catch (PatternSyntaxException e) {
            throw new IOException(
                    "%s is \"%s\": %s. Write a regular expression, such as ^veth.*"
                            .formatted(field, item, e.getDescription()),
                    e);
        }
    }

    /** MetalLB's patterns are Go's. Java would silently read {@code [[:digit:]]} as a set of letters and a colon. */
    private static String withJavaClasses(String pattern) {
        return POSIX_CLASS
                .matcher(pattern)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\%s{Is%s}".formatted(found.group(1).isEmpty() ? "p" : "P", found.group(2))));
    }

    boolean exclude(String interfaceName) {
        return patterns.stream()
                .anyMatch(pattern -> pattern.matcher(interfaceName).find());
    }
}
