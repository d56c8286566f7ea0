package dev.foghorn.core.allocate;

import dev.foghorn.core.cluster.ServiceAnnotation;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds annotations that were probably meant for us. Kubernetes accepts any key, so nothing else would say so. */
final class Misspellings {
    private static final int MOST_EDITS = 4;

    private Misspellings() {}

    /** One sentence for each. */
    static List<String> in(Map<String, String> annotations) {
        return annotations.keySet().stream()
                .filter(key -> Arrays.stream(ServiceAnnotation.values())
                        .noneMatch(known -> key.equals(known.key()) || key.equals(known.oldKey())))
                .sorted()
                .flatMap(key -> Arrays.stream(ServiceAnnotation.values())
                        .filter(known -> Math.min(edits(key, known.key()), edits(key, known.oldKey())) <= MOST_EDITS)
                        .limit(1)
                        .map(known -> "The annotation %s has no effect: did you mean %s?".formatted(key, known.key())))
                .toList();
    }

    /** The Levenshtein distance, ignoring case. */
    private static int edits(String typed, String known) {
        int[] row = IntStream.rangeClosed(0, known.length()).toArray();
        for (int i = 1; i <= typed.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j <= known.length(); j++) {
                int replace = diagonal + (typed.regionMatches(true, i - 1, known, j - 1, 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[known.length()];
    }
}
