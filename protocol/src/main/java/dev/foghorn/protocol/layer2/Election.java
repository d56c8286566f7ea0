package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.election.Contender;
import dev.foghorn.core.election.Outcome;
import dev.foghorn.core.election.Outcome.Cause;
import dev.foghorn.protocol.layer2.Holding.Tenure;
import dev.foghorn.protocol.liveness.Claim;
import dev.foghorn.protocol.liveness.Claim.Kind;
import dev.foghorn.protocol.liveness.ClaimTable.Entry;
import dev.foghorn.protocol.liveness.Footing;
import dev.foghorn.protocol.liveness.Membership;
import dev.foghorn.protocol.liveness.Peer;
import dev.foghorn.protocol.liveness.Phase;
import dev.foghorn.protocol.liveness.Presence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides one group at a time. A decision is safe to repeat, and says when it should next be made. */
final class Election {
    static final int ASKS = 3;
    private static final long ASK_INTERVAL = millis(150);

    /** How long a holder that no longer qualifies goes on answering while it waits for its successor. */
    private static final long HANDOVER_LIMIT = seconds(2);

    /** How long each node ahead of us gets to take a vacant group. For a new one, its plan may lag behind ours. */
    private static final long TURN = seconds(1);

    private static final long TURN_AT_NEW_GROUP = seconds(3);

    /** A holder that cedes to a claim on the LAN tells us so well within this. */
    private static final long CESSION_HEARD_WITHIN = seconds(1);

    private static final long VERDICT_FRESH_FOR = millis(300);

    private static final Outcome THEIRS = new Outcome.Theirs();
    private static final Outcome UNDECIDED = new Outcome.Undecided();

    private final Membership membership;
    private final Holdings holdings;
    private final Records records;
    private final Tenures tenures;
    private final OwnLinks links;
    private final Inquiries inquiries;
    private final Field field;
    private final String self;

    /** While this speaker is listening: whether it has heard enough to take back what its statuses say it held. */
    boolean resuming;

    Election(
            Membership membership,
            Holdings holdings,
            Records records,
            Tenures tenures,
            OwnLinks links,
            Inquiries inquiries) {
        this.membership = membership;
        this.holdings = holdings;
        this.records = records;
        this.tenures = tenures;
        this.links = links;
        this.inquiries = inquiries;
        field = new Field(membership);
        self = membership.self().node();
    }

    Outcome decide(Holding holding, long now) {
        Entry rival = strongestClaim(holding);
        Tenure held = holding.tenure;
        if (held != null) {
            if (rival != null
                    && Bid.of(rival)
                            .beats(
                                    new Bid(
                                            self,
                                            held.kind,
                                            membership.contact().backing(),
                                            holding.term),
                                    holding.group)) {
                tenures.giveUp(holding, rival.peer());
            } else {
                defendAgainst(rival, holding, held, now);
                carryOn(holding, held, now);
            }
        }
        Outcome otherwise = holding.tenure == null ? contend(holding, rival, now) : THEIRS;
        Tenure tenure = holding.tenure;
        if (membership.phase() != Phase.READY || membership.contact().footing() != Footing.SURE) {
            return UNDECIDED;
        }
        if (tenure == null) {
            return otherwise;
        }
        return tenure.kind == Kind.PROVISIONAL
                ? UNDECIDED
                : new Outcome.Mine(tenure.interfaces, tenure.cause, tenure.number);
    }

    /** The best claim among the speakers that we hear. */
    @Nullable
    Entry strongestClaim(Holding holding) {
        if (!membership.self().livenessOn()) {
            return claimOnRecord(holding);
        }
        Entry best = null;
        for (IpAddress address : holding.group.addresses()) {
            for (Entry entry : membership.claims().of(address)) {
                if (entry.peer().presence() == Presence.PRESENT
                        && (best == null || Bid.of(entry).beats(Bid.of(best), holding.group))) {
                    best = entry;
                }
            }
        }
        return best;
    }

    /** With liveness switched off nobody can offer anything, so a status reads as a standing offer. */
    private @Nullable Entry claimOnRecord(Holding holding) {
        Peer peer = recordedPeer(holding);
        return peer == null || peer.presence() != Presence.PRESENT || holding.tenure != null
                ? null
                : new Entry(peer, new Claim(holding.group.addresses().getFirst(), Kind.OFFERED, 0));
    }

    private @Nullable Peer recordedPeer(Holding holding) {
        String node = records.holderOf(holding.group);
        return node == null ? null : membership.peer(node);
    }

    private void defendAgainst(@Nullable Entry loser, Holding holding, Tenure tenure, long now) {
        Peer beaten = loser == null || loser.claim().kind() == Kind.OFFERED ? null : loser.peer();
        if (beaten != null && beaten != tenure.beaten) {
            tenures.reassert(holding, now);
        }
        tenure.beaten = beaten;
    }

    private void carryOn(Holding holding, Tenure tenure, long now) {
        if (tenure.displaced != null && tenure.displaced.presence() == Presence.PRESENT) {
            // Some clients may still be with it, if they or we were cut off when we took over.
            if (tenure.cause != Cause.HANDED_OVER) {
                tenures.reassert(holding, now);
            }
            tenure.displaced = null;
        }
        Contender own = field.own(holding.group, true);
        var candidate = holding.group.candidates().get(self);
        tenure.interfaces = candidate == null ? tenure.interfaces : candidate.interfaces();
        if (own == null) {
            tenure.disqualifiedAt = Math.min(tenure.disqualifiedAt, now);
            if (now >= tenure.disqualifiedAt + HANDOVER_LIMIT || !field.any(holding, null, _ -> true)) {
                tenures.giveUp(holding, null);
                return;
            }
            holdings.reviewAt(holding, tenure.disqualifiedAt + HANDOVER_LIMIT);
        } else {
            tenure.disqualifiedAt = NEVER;
        }
        if (tenure.kind == Kind.PROVISIONAL && !mayConfirm(holding, tenure, now)) {
            tenures.keep(holding, tenure, Kind.PROVISIONAL, now);
        } else {
            boolean outranked = own == null || field.any(holding, null, other -> other.isBetterThan(own));
            tenures.keep(holding, tenure, outranked ? Kind.OFFERED : Kind.HELD, now);
        }
    }

    private boolean mayConfirm(Holding holding, Tenure tenure, long now) {

        // A holder that we can hear only on the LAN may have missed our one announcement.
        boolean muffled = tenure.displaced != null && tenure.displaced.presence() == Presence.MUFFLED;
        return membership.contact().footing() == Footing.SURE && (!muffled || nobodyDefends(holding, now));
    }

    /** For a group that we do not hold. Returns the outcome if we still do not. */
    private Outcome contend(Holding holding, @Nullable Entry rival, long now) {
        if (rival != null) {
            holding.heldBy(rival.peer());
            holding.term = Math.max(holding.term, rival.claim().term());
            tenures.answerOn(holding, List.of());
            Contender own = rival.claim().kind() == Kind.OFFERED ? field.own(holding.group, false) : null;
            if (own != null
                    && mayTake()
                    && !field.any(holding, rival.peer(), other -> other.ranksBefore(own, holding.group))) {
                take(holding, own, Cause.HANDED_OVER, now);
            }
            return THEIRS;
        }
        if (!holding.known) {
            holding.holder = recordedPeer(holding);
        } else if (holding.lanClaimant != null
                && holding.lanClaimant.presence() != Presence.PRESENT
                && now < holding.claimedOnLanAt + CESSION_HEARD_WITHIN) {
            holding.holder = holding.lanClaimant;
        }
        Peer holder = holding.holder;
        Presence presence = holder == null ? Presence.PRESENT : holder.presence();
        boolean hostAnswers = presence == Presence.AWAY || presence == Presence.MUFFLED || presence == Presence.LAPSED;
        if (holder != null && hostAnswers) {
            inquiries.follow(holder, holding, now);
            boolean keeps = presence != Presence.LAPSED && keepsWhileUnheard(holding, holder);
            // A stand-in also bridges the moment in which the address is asked for.
            boolean standsIn = presence != Presence.MUFFLED
                    && (keeps || field.own(holding.group, false) != null)
                    && field.standsIn(holding, holder);
            tenures.answerOn(
                    holding,
                    standsIn
                            ? links.outlets(
                                    holding.group.addresses(),
                                    (link, address) -> Field.counterpart(link, address, holder, holding.group))
                            : List.of());
            if (keeps) {
                holding.vacantSince = NEVER;
                holding.unanswered = 0;
                return THEIRS;
            }
        } else {
            tenures.answerOn(holding, List.of());
        }
        return fill(holding, hostAnswers || mayBeHeldUnheard(holding, now), now);
    }

    private boolean mayBeHeldUnheard(Holding holding, long now) {
        Peer holder = holding.holder;
        if (holder == null || holder.presence() == Presence.PRESENT) {
            return holding.known && membership.contact().hasUnheardPeers();
        }
        // A host that has only just been found silent was asked about while it was probed.
        return !holding.known || now >= holder.silencedAt() + VERDICT_FRESH_FOR;
    }

    /** A holder that cannot be heard cannot offer, so we judge for it whether it would. */
    private boolean keepsWhileUnheard(Holding holding, Peer holder) {
        Contender standing = field.of(holder, holding.group, true);
        if (standing == null || holder.presence() == Presence.MUFFLED) {
            return standing != null && !holding.undefended;
        }
        Contender own = field.own(holding.group, false);
        return !(own != null && own.isBetterThan(standing))
                && !field.any(holding, null, other -> other.isBetterThan(standing));
    }

    private Outcome fill(Holding holding, boolean askFirst, long now) {
        Contender own = field.own(holding.group, false);
        if (own == null) {
            holding.vacantSince = NEVER;
            return field.any(holding, null, _ -> true) ? THEIRS : new Outcome.Nobody(field.verdicts(holding.group));
        }
        boolean onRecord = !holding.known && self.equals(records.holderOf(holding.group));
        if (onRecord && (resuming || !membership.self().livenessOn())) {
            take(holding, own, Cause.RESUMED, now);
        } else if (!mayTake()) {
            holding.vacantSince = NEVER;
        } else if (isOurTurn(holding, own, now) && (!askFirst || nobodyDefends(holding, now))) {
            take(holding, own, causeOfVacancy(holding.holder), now);
        }
        return THEIRS;
    }

    private boolean mayTake() {
        return membership.phase() == Phase.READY && membership.contact().footing() != Footing.UNSURE;
    }

    private boolean isOurTurn(Holding holding, Contender own, long now) {
        holding.vacantSince = Math.min(holding.vacantSince, now);
        long turn = holding.holder == null ? TURN_AT_NEW_GROUP : TURN;
        int passed = (int) ((now - holding.vacantSince) / turn);
        if (field.ahead(holding, own, passed + 1, now) <= passed) {
            return true;
        }
        holdings.reviewAt(holding, holding.vacantSince + (passed + 1) * turn);
        return false;
    }

    /** An answer arrives as a claim on the LAN, which starts the count afresh. */
    private boolean nobodyDefends(Holding holding, long now) {
        if (now >= nextAskAt(holding)) {
            if (holding.unanswered >= ASKS) {
                return true;
            }
            holding.unanswered++;
            holding.askedAt = now;
            inquiries.ask(holding, now);
        }
        holdings.reviewAt(holding, nextAskAt(holding));
        return false;
    }

    /** The last question is followed closely by the takeover, so that little can change in between. */
    private static long nextAskAt(Holding holding) {
        return holding.askedAt + (holding.unanswered < ASKS ? ASK_INTERVAL : ASK_INTERVAL / 10);
    }

    private static Cause causeOfVacancy(@Nullable Peer holder) {
        return holder == null
                ? Cause.NO_HOLDER
                : switch (holder.presence()) {
                    case PRESENT -> Cause.HANDED_OVER;
                    case DEAD, DOUBTED -> Cause.HOLDER_DEAD;
                    case AWAY, MUFFLED, LAPSED -> Cause.HOLDER_ABSENT;
                };
    }

    private void take(Holding holding, Contender own, Cause cause, long now) {
        Kind kind = membership.contact().footing() == Footing.ALONE && cause != Cause.RESUMED
                ? Kind.PROVISIONAL
                : Kind.HELD;
        if (holding.holder != null && holding.holder.presence() != Presence.PRESENT) {
            inquiries.follow(holding.holder, holding, now);
        }
        tenures.take(holding, kind, own.candidate().interfaces(), cause, now);
        // We may have taken it out of turn, and owe it to a better node.
        holdings.reviewAt(holding, now + TURN);
    }
}
