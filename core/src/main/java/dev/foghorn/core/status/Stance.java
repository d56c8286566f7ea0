package dev.foghorn.core.status;

import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.election.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What one speaker wants of one Service's status objects. */
public sealed interface Stance {
    enum Passive implements Stance {
        /** It does not know yet. */
        WAIT,
        /** It does not announce the Service. Whoever does will see to the rest. */
        YIELD,
        /** It does not announce the Service, and nobody else is going to tidy up after a dead node. */
        CLEAR
    }

    /**
     * It announces the Service.
     *
     * @param owner its Node. A Pod's objects would be collected in every rollout.
     * @param alone whether no other node may have an object for the Service
     */
    record Keep(ObjectRef owner, List<String> details, boolean alone) implements Stance {}

    /** What follows from an election, for a speaker on this Node. */
    static Stance after(Outcome outcome, ObjectRef node) {
        return switch (outcome) {
            case Outcome.Mine mine -> new Keep(node, mine.interfaces().names(), true);
            case Outcome.Theirs _ -> Passive.YIELD;
            case Outcome.Nobody _ -> Passive.CLEAR;
            case Outcome.Undecided _ -> Passive.WAIT;
        };
    }

    /**
     * The writes that are due, in order. An object is never adopted or pointed at another node: it is replaced.
     *
     * @param abandoned which other nodes' objects this speaker is to sweep up
     */
    default List<Step> steps(String self, List<StatusObject> existing, Predicate<String> abandoned) {
        var steps = new ArrayList<Step>();
        StatusObject kept = null;
        for (StatusObject object : existing) {
            boolean own = object.node().equals(self);
            boolean unwanted = switch (this) {
                case Passive.WAIT -> false;
                case Passive.YIELD -> own;
                case Passive.CLEAR -> own || abandoned.test(object.node());
                case Keep keep ->
                    own
                            ? kept != null
                                    || !object.owner().equals(keep.owner().uid())
                            : keep.alone() || abandoned.test(object.node());
            };
            if (unwanted) {
                steps.add(new Step.Delete(object));
            } else if (own) {
                kept = object;
            }
        }
        if (this instanceof Keep keep) {
            if (kept == null) {
                steps.add(new Step.Create(keep.owner()));
            } else if (kept.details().filter(keep.details()::equals).isEmpty()) {
                steps.add(new Step.Fill(kept, keep.details()));
            }
        }
        return steps;
    }
}
