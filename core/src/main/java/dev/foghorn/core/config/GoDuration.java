package dev.foghorn.core.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as Kubernetes users write them: {@code 500ms}, {@code 1.5s}, {@code 1m30s}. */
public final class GoDuration {
    private static final Pattern TERM =
            Pattern.compile("\\G(\\d{1,18}(?:\\.\\d{0,18})?|\\.\\d{1,18})(ns|us|µs|μs|ms|s|m|h)");
    private static final Map<String, Long> NANOS = Map.of(
            "ns",
            1L,
            "us",
            1_000L,
            "µs",
            1_000L,
            "μs",
            1_000L,
            "ms",
            1_000_000L,
            "s",
            1_000_000_000L,
            "m",
            60_000_000_000L,
            "h",
            3_600_000_000_000L);

    private GoDuration() {}

    /** Absent if the text is not a duration, is negative, or is too long to count in nanoseconds. */
    public static Optional<Duration> parse(String typed) {
        String text = typed.strip();
        if (text.equals("0")) {
            return Optional.of(Duration.ZERO);
        }
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        for (Matcher term = TERM.matcher(text); term.find(); end = term.end()) {
            nanos = nanos.add(
                    new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(NANOS.getOrDefault(term.group(2), 0L))));
        }
        boolean sound = end > 0 && end == text.length() && nanos.toBigInteger().bitLength() < Long.SIZE;
        return sound ? Optional.of(Duration.ofNanos(nanos.longValue())) : Optional.empty();
    }
}
