package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.seconds;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** What all {@link Peer}s share, and the ways in which news of one bears on the others. */
final class Surroundings {
    final Voice voice;
    final Witnesses witnesses;
    final Agenda agenda = new Agenda();
    final ClaimTable claims = new ClaimTable();
    final LivenessOutputs outputs;
    final Observer observer;
    final RandomGenerator random;

    /** The other nodes, starting with the one that follows us on the ring. */
    final List<Peer> ring = new ArrayList<>();

    /** How often a peer that we do not watch is heard from. */
    long slowInterval = seconds(1);

    /** A peer that has turned out to be alive gets until then to tell us what it holds, or to defend it. */
    long sightingsFollowedUpAt = LONG_AGO;

    long healedAt = LONG_AGO;
    long rejoinedAt = LONG_AGO;
    boolean changed;

    /** Whether a host has been found silent since we last took stock. */
    boolean lostOne;

    Surroundings(Voice voice, LivenessOutputs outputs, Observer observer, RandomGenerator random) {
        this.voice = voice;
        this.outputs = outputs;
        this.observer = observer;
        this.random = random;
        witnesses = new Witnesses(voice.pace);
    }

    void changed() {
        changed = true;
    }

    void signOfLife(long now) {
        if (witnesses.signOfLife(now)) {
            voice.backing.healed(now);
            lookForTheMissing(now);
        }
    }

    void presenceChanged(PeerNews.Changed news, long now) {
        changed();
        outputs.report(news);
        if (news.to() == Presence.MUFFLED || (news.to() == Presence.AWAY && news.from() == Presence.DOUBTED)) {
            sightingsFollowedUpAt = now + seconds(1);
        } else if (news.to() == Presence.PRESENT && (news.from() == Presence.DEAD || news.from() == Presence.DOUBTED)) {
            lookForTheMissing(now);
        }
        if (news.from() == Presence.DOUBTED && (news.to() == Presence.AWAY || news.to() == Presence.PRESENT)) {
            healedAt = now;
        }
        if (news.to() == Presence.PRESENT) {
            voice.backing.healed(now);
        }
        if (news.from() == Presence.DEAD && !voice.backing.reachedOutside()) {
            rejoinedAt = now;
        }
    }

    /** One node's return may be the end of a partition. */
    private void lookForTheMissing(long now) {
        for (Peer peer : ring) {
            if (!peer.conversation.isUp()) {
                peer.conversation.hurry(now);
                peer.wake();
            }
        }
    }

    void raiseAlarm(Peer suspect, long now) {
        for (Peer peer : ring) {
            if (peer != suspect && peer.conversation.isUp()) {
                peer.conversation.raiseAlarm(suspect.name(), now);
            }
        }
    }
}
