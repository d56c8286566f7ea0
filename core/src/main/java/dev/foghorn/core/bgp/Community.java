package dev.foghorn.core.bgp;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A tag on a route: two numbers of 16 bits (RFC 1997), or a large one with three of 32 (RFC 8092). */
public record Community(List<Long> parts) implements Comparable<Community> {
    private static final Pattern STANDARD = Pattern.compile("([0-9]{1,10}):([0-9]{1,10})");
    private static final Pattern LARGE = Pattern.compile("large:([0-9]{1,10}):([0-9]{1,10}):([0-9]{1,10})");

    /** Reads {@code a:b} or {@code large:a:b:c}. */
    public static Optional<Community> parse(String text) {
        return parse(STANDARD.matcher(text), 0xFFFF).or(() -> parse(LARGE.matcher(text), 0xFFFF_FFFFL));
    }

    private static Optional<Community> parse(Matcher form, long largest) {
        if (!form.matches()) {
            return Optional.empty();
        }
        List<Long> parts = IntStream.rangeClosed(1, form.groupCount())
                .mapToObj(form::group)
                .map(Long::valueOf)
                .toList();
        return parts.stream().allMatch(part -> part <= largest) ? Optional.of(new Community(parts)) : Optional.empty();
    }

    public boolean isLarge() {
        return parts.size() == 3;
    }

    @Override
    public int compareTo(Community other) {
        return Arrays.compare(parts.toArray(Long[]::new), other.parts.toArray(Long[]::new));
    }

    @Override
    public String toString() {
        return parts.stream().map(String::valueOf).collect(joining(":", isLarge() ? "large:" : "", ""));
    }
}
