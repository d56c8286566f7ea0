package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;

import dev.foghorn.core.election.Interfaces;
import dev.foghorn.core.election.Outcome;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.protocol.liveness.Claim;
import dev.foghorn.protocol.liveness.Peer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that one speaker knows of one sharing group. It outlives changes to the group's plan. */
final class Holding {
    /** What only a holder needs. Most groups are held by someone else, so it is kept apart. */
    static final class Tenure {
        final long number;
        final Outcome.Cause cause;
        Claim.Kind kind;

        /** As last allowed; a holder that stops being a candidate answers on them until it has handed over. */
        Interfaces interfaces;

        /** Whom we took the group from, for as long as it has not come back. */
        @Nullable
        Peer displaced;

        /** The rival that we have already announced against. */
        @Nullable
        Peer beaten;

        long disqualifiedAt = NEVER;
        long contestedSince = LONG_AGO;
        long contestedAt = LONG_AGO;
        long defendedAt = LONG_AGO;

        /** Until then, enough rounds of announcements are still to come. */
        long roundsUntil = LONG_AGO;

        Tenure(long number, Outcome.Cause cause, Claim.Kind kind, Interfaces interfaces, @Nullable Peer displaced) {
            this.number = number;
            this.cause = cause;
            this.kind = kind;
            this.interfaces = interfaces;
            this.displaced = displaced;
        }

        Tenure copy() {
            return new Tenure(number, cause, kind, interfaces, displaced);
        }
    }

    SharingGroup group;

    @Nullable
    Tenure tenure;

    /** Our own term while we hold the group; otherwise the highest that we have seen. */
    long term;

    /** The other node that holds the group, or last did. */
    @Nullable
    Peer holder;

    /** Whether {@link #holder} is first-hand knowledge. Until then it follows the ServiceL2Status. */
    boolean known;

    /** Whether that holder has left this group undefended while it defended others. */
    boolean undefended;

    /** Who last claimed the group on the LAN. A holder that we hear may cede to one that we do not. */
    @Nullable
    Peer lanClaimant;

    long claimedOnLanAt = LONG_AGO;

    /** Where we answer, as the holder or as its stand-in. */
    List<Outlet> outlets = List.of();

    long vacantSince = NEVER;
    int unanswered;
    long askedAt = LONG_AGO;

    @Nullable
    Outcome reported;

    long reviewAt = NEVER;
    boolean queued;
    boolean retired;

    Holding(SharingGroup group) {
        this.group = group;
    }

    /** The same knowledge, for a group that has split off. */
    Holding copyFor(SharingGroup part) {
        var copy = new Holding(part);
        copy.tenure = tenure == null ? null : tenure.copy();
        copy.term = term;
        copy.holder = holder;
        copy.known = known;
        copy.outlets = outlets;
        return copy;
    }

    void heldBy(@Nullable Peer peer) {
        holder = peer;
        known = true;
        undefended = false;
        vacantSince = NEVER;
        unanswered = 0;
    }
}
