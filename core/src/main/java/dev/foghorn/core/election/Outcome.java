package dev.foghorn.core.election;

import java.util.Map;

/** How a sharing group's election stands, as one speaker sees it. */
public sealed interface Outcome {
    /** Why this node came to hold a group. */
    enum Cause {
        NO_HOLDER("nobody held it"),
        RESUMED("this node held it before its speaker restarted"),
        HANDED_OVER("its holder handed it over"),
        HOLDER_DEAD("its holder went silent"),
        HOLDER_ABSENT("its holder's speaker is gone");

        private final String explanation;

        Cause(String explanation) {
            this.explanation = explanation;
        }

        public String explanation() {
            return explanation;
        }
    }

    /** This node holds it. The tenure is a number that differs each time this speaker takes a group. */
    record Mine(Interfaces interfaces, Cause cause, long tenure) implements Outcome {}

    /** Another node holds it, or is about to. */
    record Theirs() implements Outcome {}

    /** No candidate is able to hold it. */
    record Nobody(Map<String, Verdict> verdicts) implements Outcome {}

    /** This speaker is starting, or may be cut off. It should neither write nor delete anything. */
    record Undecided() implements Outcome {}
}
