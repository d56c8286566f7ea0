package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.protocol.bfd.BfdSession;
import dev.foghorn.protocol.bfd.BfdState;
import dev.foghorn.protocol.bfd.BfdTimers;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The packets that pass between us and one other speaker: a BFD session, and the delivery of our journal. */
final class Conversation {
    private static final int PAGES_IN_FLIGHT = 16;
    private static final long SHORTEST_RESEND = millis(50);

    // BFD alone would look for a lost peer once a second, too slowly to heal a brief cut.
    private static final long HURRIED_INTERVAL = millis(100);
    private static final long HURRY_FOR = seconds(5);

    private final String peer;
    private final Voice voice;
    private final RandomGenerator random;
    private final ReplayGuard guard;
    private Optional<IpAddress> address = Optional.empty();
    private BfdTimers timers;
    private BfdSession session;

    private long received;
    private long sent;
    private long acknowledged;
    private int pagesInFlight;
    private long resendAt = NEVER;

    private boolean owesPacket;
    private long lastSent = LONG_AGO;
    private long hurryUntil = LONG_AGO;
    private long replyDueBy = NEVER;

    Conversation(String peer, Voice voice, RandomGenerator random) {
        this.peer = peer;
        this.voice = voice;
        this.random = random;
        guard = new ReplayGuard(random);
        timers = new BfdTimers(voice.pace.beat(), seconds(1), 0, Pace.BEATS);
        session = newSession();
    }

    private BfdSession newSession() {
        return new BfdSession(random.nextInt() | 1, timers, random);
    }

    void reachAt(Optional<IpAddress> next) {
        address = next;
    }

    /** Sets how often we want to hear from the peer. */
    void listenEvery(long interval) {
        if (interval != timers.receive()) {
            timers = timers.withReceive(interval);
            session.configure(timers);
        }
    }

    boolean isUp() {
        return session.state() == BfdState.UP;
    }

    long incarnation() {
        return guard.incarnation();
    }

    boolean hasReadUpTo(long version) {
        return received >= version;
    }

    /** Returns null for a fresh packet. One from a new run of the peer starts the conversation anew. */
    @Nullable
    Rejection admit(Beat beat, long now) {
        long before = guard.incarnation();
        Rejection rejection = guard.admit(beat.seal());
        if (rejection == Rejection.UNPROVEN) {
            // At once, while the nonce to echo is still the one that this packet brought.
            say("", Optional.empty(), now);
        } else if (guard.incarnation() != before) {
            session = newSession();
            received = sent = acknowledged = pagesInFlight = 0;
        }
        return rejection;
    }

    /** Takes in an admitted packet. Returns false if it was meant for an earlier run of ours. */
    boolean hear(Beat beat, long now) {
        if (beat.seal().yourIncarnation() != voice.incarnation) {
            owesPacket = true;
            return false;
        }
        session.receive(beat.bfd(), now);
        replyDueBy = NEVER;
        // A peer that is still looking for us should not have to wait for our next slow packet.
        boolean looking = beat.bfd().state() == BfdState.DOWN && now >= lastSent + HURRIED_INTERVAL / 2;
        owesPacket |= beat.wantsReply() || beat.update().isPresent() || looking;
        if (beat.received() > acknowledged) {
            acknowledged = beat.received();
            sent = Math.max(sent, acknowledged);
            pagesInFlight = 0;
        }
        return true;
    }

    /** Whether this page of the peer's journal replaces all that we have of it. */
    boolean startsOver(Update page) {
        return page.first() && page.from() > received;
    }

    /** Whether the page is the next one, which then counts as read. */
    boolean read(Update page) {
        boolean follows = (page.from() <= received || page.first()) && page.to() > received;
        received = follows ? page.to() : received;
        return follows;
    }

    /** Sends a packet in this turn. */
    void prompt() {
        owesPacket = true;
    }

    /** Looks for the peer more often than BFD would, for a while. */
    void hurry(long now) {
        hurryUntil = now + HURRY_FOR;
    }

    /** Demands a sign from a peer that would not otherwise send for a long time. */
    void challenge(long patience, long now) {
        if (isUp() && replyDueBy == NEVER) {
            replyDueBy = now + patience;
            owesPacket = true;
        }
    }

    void giveUp() {
        replyDueBy = NEVER;
        session.fail(BfdSession.DETECTION_TIME_EXPIRED);
    }

    void expire(long now) {
        session.expire(now);
        if (now >= replyDueBy) {
            giveUp();
        }
    }

    void raiseAlarm(String suspect, long now) {
        say(suspect, Optional.empty(), now);
    }

    void sayGoodbye(long now) {
        session.shutDown();
        say("", Optional.empty(), now);
    }

    /** Sends whatever is due, and returns the next deadline. */
    long speak(long now) {
        if (now >= resendAt) {
            sent = acknowledged;
            pagesInFlight = 0;
            resendAt = NEVER;
        }
        while (isUp() && sent < voice.journal.latest() && pagesInFlight < PAGES_IN_FLIGHT) {
            Update page = voice.journal.pageAfter(sent);
            sent = page.to();
            pagesInFlight++;
            resendAt = now + Math.max(SHORTEST_RESEND, 2 * voice.pace.beat());
            say("", Optional.of(page), now);
        }
        resendAt = acknowledged < sent ? resendAt : NEVER;
        // A reply to a poll and a poll of our own cannot share a packet.
        while (owesPacket || now >= Math.min(session.transmitAt(), repeatAt(now))) {
            say("", Optional.empty(), now);
        }
        return Math.min(
                Math.min(session.transmitBy(), repeatAt(now)),
                Math.min(Math.min(resendAt, replyDueBy), session.expiry()));
    }

    /** From when a waking for another reason may as well send the next beat. */
    long willingAt() {
        return session.transmitAt();
    }

    private long repeatAt(long now) {
        if (replyDueBy != NEVER) {
            return lastSent + voice.pace.beat();
        }
        return !isUp() && now < hurryUntil ? lastSent + HURRIED_INTERVAL : NEVER;
    }

    private void say(String suspect, Optional<Update> page, long now) {
        Beat.Seal seal = guard.seal(voice.incarnation, voice.nextSequence());
        var beat = new Beat(
                session.transmit(now), voice.node, seal, voice.status(), received, replyDueBy != NEVER, suspect, page);
        owesPacket = false;
        lastSent = now;
        address.ifPresent(at -> voice.say(beat, peer, at, now));
    }
}
