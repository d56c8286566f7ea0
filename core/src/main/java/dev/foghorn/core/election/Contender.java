package dev.foghorn.core.election;

import java.util.Comparator;

/** A candidate with a live speaker, as it stands at this moment. */
public record Contender(String node, Candidate candidate, Trouble trouble, boolean holder) {
    private static final Comparator<Contender> BY_MERIT = Comparator.comparing(Contender::trouble)
            .thenComparingInt(contender -> contender.candidate.shortfall())
            .thenComparingInt(contender -> -contender.candidate.score());

    public static Contender of(
            String node, Candidate candidate, SharingGroup group, Condition condition, boolean holder) {
        Trouble trouble = Trouble.withLinks(group.addresses(), condition.links(), candidate.interfaces())
                .orWorse(Trouble.withProxy(condition.proxy()));
        if (holder && trouble == Trouble.UNSTEADY) {
            trouble = Trouble.NONE;
        }
        return new Contender(
                node, candidate, trouble.orWorse(condition.draining() ? Trouble.DRAINING : Trouble.NONE), holder);
    }

    public boolean canAnnounce() {
        return trouble != Trouble.NO_LINK;
    }

    /** Whether there is a cause to move the address from the other to this one: fitness, or else preference. */
    public boolean isBetterThan(Contender other) {
        return BY_MERIT.compare(this, other) < 0;
    }

    /** The whole order: merit, then being the holder, then MetalLB's hash. */
    public boolean ranksBefore(Contender other, SharingGroup group) {
        int byMerit = BY_MERIT.compare(this, other);
        if (byMerit != 0) {
            return byMerit < 0;
        }
        return holder != other.holder ? holder : ElectionHash.favours(node, other.node, group);
    }
}
