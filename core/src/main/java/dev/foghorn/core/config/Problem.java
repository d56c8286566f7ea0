package dev.foghorn.core.config;

import dev.foghorn.core.cluster.ObjectRef;

/** Something wrong with one field of one object, and how to mend it. */
public record Problem(Severity severity, ObjectRef object, String field, String wrong, String mend) {
    private static final int LONGEST_QUOTE = 100;

    public enum Severity {
        /** The object is set aside. */
        ERROR,
        /** The object is in force, but may not mean what its author meant. */
        WARNING
    }

    /** Quotes what a user typed, cut short so that one field cannot crowd out a report. */
    public static String quote(String typed) {
        return '"' + (typed.length() > LONGEST_QUOTE ? typed.substring(0, LONGEST_QUOTE) + "..." : typed) + '"';
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    public String message() {
        return "%s: %s %s. %s.".formatted(object, field, wrong, mend);
    }
}
