package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.election.ElectionHash;
import dev.foghorn.protocol.layer2.Holding.Tenure;
import dev.foghorn.protocol.liveness.Claim.Kind;
import dev.foghorn.protocol.liveness.Membership;
import dev.foghorn.protocol.liveness.Peer;
import dev.foghorn.protocol.liveness.Presence;
import dev.foghorn.protocol.neighbor.NeighborMessage;
import dev.foghorn.protocol.neighbor.NeighborMessage.Announcement;
import dev.foghorn.protocol.neighbor.NeighborMessage.Answer;
import dev.foghorn.protocol.neighbor.NeighborMessage.Question;

/** Answers clients' questions, and settles claims with speakers that can be heard only on the LAN. */
final class Responder {
    /** A rival's frames that come sooner than this after our defence may have crossed it. */
    private static final long CROSSING = millis(100);

    /** A rival that insists answers every defence within this. One that cannot hear us does not. */
    private static final long CONTEST_LAPSES = millis(400);

    private static final long ASK_AGAIN_AFTER = seconds(1);

    private final Membership membership;
    private final Holdings holdings;
    private final Tenures tenures;
    private final Inquiries inquiries;
    private final Layer2Outputs outputs;

    Responder(Membership membership, Holdings holdings, Tenures tenures, Inquiries inquiries, Layer2Outputs outputs) {
        this.membership = membership;
        this.holdings = holdings;
        this.tenures = tenures;
        this.inquiries = inquiries;
        this.outputs = outputs;
    }

    void receive(int link, NeighborMessage message, long now) {
        Holding holding = holdings.of(message.address());
        if (holding == null) {
            return;
        }
        Peer peer = membership.peerWith(message.sender().mac());
        switch (message) {
            case Question question -> answer(link, question, holding, peer != null, now);
            // A stand-in names a MAC that is not its own, and claims nothing.
            case Announcement announcement
            when peer != null && announcement.holder().equals(message.sender().mac()) -> claimed(holding, peer, now);
            case Answer answer
            when peer != null && answer.holder().equals(message.sender().mac()) && peer.mayRunAnotherProgram() ->
                claimed(holding, peer, now);
            case Announcement _, Answer _ -> {}
        }
    }

    private void answer(int link, Question question, Holding holding, boolean fromSpeaker, long now) {
        for (Outlet outlet : holding.outlets) {
            if (outlet.link() == link && outlet.address().equals(question.address())) {
                outputs.sendFrame(link, question.answer(outlet.from(), outlet.holder()));
                if (fromSpeaker) {
                    tenures.defend(holding, now);
                }
            }
        }
    }

    private void claimed(Holding holding, Peer peer, long now) {
        Tenure tenure = holding.tenure;
        peer.heardOnLan(now);
        holding.lanClaimant = peer;
        holding.claimedOnLanAt = now;
        if (peer.presence() == Presence.PRESENT) {
            // It will tell us itself, and in more detail; unless liveness is off.
            if (!membership.self().livenessOn() && tenure != null && tenure.kind == Kind.OFFERED) {
                tenures.giveUp(holding, peer);
                holdings.review(holding);
            }
            return;
        }
        if (peer.presence() != Presence.MUFFLED) {
            // It may hold more of what we took from it. Asking brings that to light, and misleads no client.
            inquiries.takenFrom(peer).stream()
                    .filter(other -> other != holding)
                    .forEach(other -> inquiries.ask(other, now));
        }
        inquiries.heardOnLan(peer, now);
        inquiries.answered(peer, holding);
        if (tenure != null && !yields(holding, tenure, peer, now)) {
            tenures.reassert(holding, now);
            return;
        }
        if (tenure != null) {
            tenures.giveUp(holding, peer);
        }
        holding.heldBy(peer);
        holding.askedAt = now + ASK_AGAIN_AFTER;
        holdings.review(holding);
    }

    /**
     * A weak claim gives way at once. Two firm holders each defend, and if both insist, the hash decides: it is the one
     * thing that they are sure to agree on.
     */
    private boolean yields(Holding holding, Tenure tenure, Peer rival, long now) {
        boolean wasOnTheWrongSide = membership.contact().backing() == 0 && rival.hasJustReturned(now);
        if (tenure.kind != Kind.HELD || tenures.isOutOfTouch(tenure, now) || wasOnTheWrongSide) {
            return true;
        }
        if (now > tenure.contestedAt + CONTEST_LAPSES) {
            tenure.contestedSince = now;
        }
        tenure.contestedAt = now;
        return now >= tenure.contestedSince + CROSSING
                && ElectionHash.favours(rival.name(), membership.self().node(), holding.group);
    }
}
