package dev.foghorn.protocol.layer2;

import dev.foghorn.core.election.ElectionHash;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.protocol.liveness.Claim.Kind;
import dev.foghorn.protocol.liveness.ClaimTable.Entry;
import java.util.Comparator;

/** One side of a conflict between speakers that hear each other. */
record Bid(String node, Kind kind, int backing, long term) {
    private static final Comparator<Bid> ORDER = Comparator.comparingInt(Bid::firmness)
            .thenComparingInt(Bid::backing)
            .thenComparingLong(Bid::term);

    static Bid of(Entry entry) {
        return new Bid(
                entry.peer().name(),
                entry.claim().kind(),
                entry.peer().backing(),
                entry.claim().term());
    }

    /** Uses nothing from the plan but the hash, so both sides get the same answer even if their watches disagree. */
    boolean beats(Bid other, SharingGroup group) {
        int order = ORDER.compare(this, other);
        return order != 0 ? order > 0 : ElectionHash.favours(node, other.node, group);
    }

    private int firmness() {
        return switch (kind) {
            case HELD -> 2;
            case OFFERED -> 1;
            case PROVISIONAL, CEDED, RELEASED -> 0;
        };
    }
}
