package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.liveness.Presence.AWAY;
import static dev.foghorn.protocol.liveness.Presence.DEAD;
import static dev.foghorn.protocol.liveness.Presence.DOUBTED;
import static dev.foghorn.protocol.liveness.Presence.LAPSED;
import static dev.foghorn.protocol.liveness.Presence.MUFFLED;
import static dev.foghorn.protocol.liveness.Presence.PRESENT;
import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.election.Condition;
import dev.foghorn.core.election.Member;
import dev.foghorn.core.election.ProxyHealth;
import dev.foghorn.core.link.Link;
import dev.foghorn.protocol.bfd.BfdState;
import org.jspecify.annotations.Nullable;

/** Another node: all the evidence about it, and the {@link Presence} that follows. */
public final class Peer {
    /** How long one sign on the LAN speaks for it. The elections ask for the next one well within this. */
    private static final long LAN_SIGN_LASTS = millis(2500);

    private static final long BRIEF_STALL = seconds(2);
    private static final long RETRIAL_INTERVAL = millis(25);

    /** By then a lost packet or two is an unlikely cause, and there is still time for others to probe. */
    private static final int MISSES_WORTH_TELLING = 3;

    final Conversation conversation;
    final long probeNonce;
    private final Surroundings around;
    private final HostWatch host;
    private final Grace grace;
    private final Testimony testimony;
    private final Complaints complaints;
    private final Agenda.Slot slot = new Agenda.Slot(this);

    private Member member;

    private Presence presence;
    private boolean speaking;
    private boolean watched;
    private long retriedAt = LONG_AGO;
    private long silencedAt = LONG_AGO;
    private long leftDeadAt = LONG_AGO;
    private boolean alarmed;
    private boolean hostInQuestion;
    private long lastSpoke = LONG_AGO;
    private long lastOnLan = LONG_AGO;
    private long condemnedIncarnation;
    private boolean dismissed;
    private boolean stranger;

    private long wakeAt;
    private long deadline;

    Peer(Member member, Presence presence, Surroundings around, long now) {
        this.member = member;
        this.presence = presence;
        this.around = around;
        conversation = new Conversation(member.node(), around.voice, around.random);
        conversation.reachAt(member.address());
        probeNonce = around.random.nextLong();
        host = new HostWatch(now);
        grace = new Grace(now);
        stranger = presence == LAPSED;
        testimony = new Testimony(this, member, around);
        complaints = new Complaints(member.node(), around.outputs);
    }

    public String name() {
        return member.node();
    }

    public Member member() {
        return member;
    }

    public Presence presence() {
        return presence;
    }

    /** When its host was last found silent. The LAN had been asked about it just before. */
    public long silencedAt() {
        return silencedAt;
    }

    /** See {@link Contact#backing}. */
    public int backing() {
        return testimony.status().backing();
    }

    public Condition condition() {
        return testimony.condition();
    }

    /** Whether it will probably be {@link Presence#PRESENT} in a moment: it has a plan, or has only just fallen quiet. */
    public boolean isExpected(long now) {
        if (conversation.isUp()) {
            return testimony.status().phase() != Phase.BOOTING;
        }
        return isOnWatch() && !grace.saidGoodbye() && now < lastSpoke + BRIEF_STALL;
    }

    /** Whether it was taken for dead until a moment ago. */
    public boolean hasJustReturned(long now) {
        return presence == DEAD || now < leftDeadAt + seconds(2);
    }

    /** Whether its host was already missing probes when its speaker fell quiet, and has answered none since. */
    public boolean isHostInQuestion() {
        return hostInQuestion;
    }

    public boolean isListening() {
        return conversation.isUp() && testimony.status().phase() == Phase.LISTENING;
    }

    public boolean hasBeenHeard() {
        return conversation.incarnation() != 0;
    }

    /** Whether what runs there could be another load balancer, which would answer for an address but not defend it. */
    public boolean mayRunAnotherProgram() {
        return host.answersProbes() && !host.isSilent() && (!hasBeenHeard() || grace.saidGoodbye());
    }

    public long lastOnLan() {
        return lastOnLan;
    }

    /** Its speaker has announced or defended an address. */
    public void heardOnLan(long now) {
        lastOnLan = now;
        grace.stirred(now);
        wake();
    }

    /** For a node whose links nobody has told us: one that its kernel has shown by answering ARP or NDP. */
    public void seenOn(Link link) {
        testimony.seenOn(link);
        testimony.reassess(member, speaking);
    }

    void describe(Member next, long now) {
        if (stranger && presence == LAPSED) {
            // It was lapsed only for want of an introduction.
            grace.stirred(now);
            host.signOfLife(now);
            enter(AWAY, now);
        }
        stranger = false;

        if (!next.equals(member)) {
            member = next;
            conversation.reachAt(next.address());
            around.changed();
            testimony.reassess(member, speaking);
            wake();
        }
    }

    void watch(boolean closely, long now) {
        if (closely && !watched) {
            conversation.hurry(now);
        }
        if (closely != watched) {
            watched = closely;
            wake();
        }
    }

    boolean couldBeWitness() {
        return presence != DEAD && !host.isSilent() && host.missed() == 0;
    }

    /** Returns null for a packet that was taken in. */
    @Nullable
    Rejection receive(Beat beat, long now) {
        long knownRun = conversation.incarnation();
        Rejection rejection = conversation.admit(beat, now);
        if (rejection != null) {
            return rejection;
        }
        wake();
        if (conversation.incarnation() != knownRun) {
            restarted(now);
        }
        boolean wasUp = conversation.isUp();
        if (conversation.hear(beat, now)) {
            testimony.hear(beat.status());
            beat.update().ifPresent(page -> read(page, now));
            weigh(beat.bfd().state(), wasUp, now);
            testimony.reassess(member, speaking);
        }
        return null;
    }

    private void restarted(long now) {
        setSpeaking(false, now);
        testimony.forgetClaims();
        conversation.hurry(now);
    }

    private void read(Update page, long now) {
        if (conversation.startsOver(page)) {
            setSpeaking(false, now);
            testimony.forgetClaims();
        }
        if (conversation.read(page)) {
            testimony.read(page, now);
        }
    }

    /** It has left the roster. Whoever still refers to it finds it gone. */
    void dismiss() {
        testimony.forgetClaims();
        presence = LAPSED;
        dismissed = true;
    }

    private void weigh(BfdState theirState, boolean wasUp, long now) {
        // A packet in any other state shows only that its sender can send. A host that cannot receive serves nobody.
        if (theirState == BfdState.UP || theirState == BfdState.INIT) {
            host.signOfLife(now);
            // A session that is up shows only that its sender heard us a while ago.
            // It takes a handshake or a probe to show that it hears us now.
            if (conversation.isUp() && (!wasUp || !host.answersProbes())) {
                around.signOfLife(now);
            }
        }
        boolean ready = testimony.status().phase() == Phase.READY
                && (speaking || conversation.hasReadUpTo(testimony.status().latest()));
        setSpeaking(conversation.isUp() && ready, now);
        lastSpoke = speaking || theirState == BfdState.ADMIN_DOWN ? now : lastSpoke;
        if (theirState == BfdState.ADMIN_DOWN) {
            grace.goodbye();
        } else if (conversation.isUp()) {
            grace.stirred(now);
        }
    }

    private void setSpeaking(boolean next, long now) {
        if (next && !speaking) {
            host.foundSpeaker();
            grace.calibrateAt(now + around.random.nextLong(around.slowInterval));
        } else if (speaking && !next) {
            host.lostSpeaker(pace(), now);
            hostInQuestion = host.missed() > 0;
            grace.begin(now);
            if (watched) {
                conversation.hurry(now);
            }
        }
        speaking = next;
    }

    void echoed(Echo echo, long now) {
        if (host.echoed(echo.sentAt(), now)) {
            if (hostInQuestion) {
                hostInQuestion = false;
                around.changed();
            }
            around.signOfLife(now);
            wake();
        }
    }

    void proxyChecked(boolean passed, long now) {
        grace.proxyChecked(passed, now);
        if (passed && !host.answersProbes()) {
            host.signOfLife(now);
        }
        wake();
    }

    /** One of its watchers has lost it. We take nobody's word for that, but look for ourselves. */
    void alarm(long now) {
        if (!watched && isOnWatch()) {
            conversation.challenge(pace().detection(), now);
            if (host.alarm(now)) {
                alarmed = true;
                probe(now);
            }
            wake();
        }
    }

    void probe(long now) {
        member.address().ifPresent(address -> around.outputs.sendProbe(address, new Echo(probeNonce, now)));
    }

    Witnesses.Need needOfWitness() {
        if (presence == DOUBTED || !isOnWatch()) {
            return presence == DOUBTED ? Witnesses.Need.SOME : Witnesses.Need.NONE;
        }
        if (host.missed() > 0) {
            return Witnesses.Need.URGENT;
        }
        return !speaking && (host.isSilent() || !host.answersProbes()) ? Witnesses.Need.SOME : Witnesses.Need.NONE;
    }

    void wake() {
        wakeAt = LONG_AGO;
        around.agenda.wake(slot);
    }

    /** Returns the next deadline. A peer that is watched or in question stays awake, and any other sets an alarm. */
    long advance(long now) {
        if (dismissed) {
            return NEVER;
        }
        if (now >= wakeAt || presence == DOUBTED) {
            step(now);
        }
        if (watched || needOfWitness() != Witnesses.Need.NONE) {
            around.agenda.wake(slot);
        } else {
            around.agenda.wakeAt(slot, deadline);
        }
        return deadline;
    }

    private void step(long now) {
        conversation.listenEvery(watched ? pace().beat() : around.slowInterval);
        conversation.expire(now);
        if (speaking && !conversation.isUp()) {
            setSpeaking(false, now);
            if (watched) {
                around.raiseAlarm(this, now);
            }
        }
        if (speaking || isOnWatch()) {
            watchHost(now);
        }
        if (now >= retrialAt()) {
            retriedAt = now;
            probe(now);
        }
        enter(judge(now), now);
        complaints.review(presence, host, watched, now);
        deadline = Math.min(
                Math.min(conversation.speak(now), isOnWatch() ? host.deadline() : NEVER),
                Math.min(checkProxy(now), reviewAt(now)));
        wakeAt = Math.min(deadline, conversation.willingAt());
    }

    /** With liveness switched off, the Node's Ready condition is all there is to go by. */
    void judgeByNode(long now) {
        enter(member.ready() ? PRESENT : DEAD, now);
    }

    private boolean isOnWatch() {
        return presence == PRESENT || presence == AWAY || presence == MUFFLED;
    }

    private void watchHost(long now) {
        long calibrateEvery = watched ? seconds(1) : around.slowInterval;
        // A slow session stays up for a while even when nothing that we send gets out.
        boolean heard = conversation.isUp() && !around.witnesses.isIsolated();
        switch (host.advance(pace(), calibrateEvery, watched, heard, now)) {
            case WAIT -> {}
            case PROBE -> {
                probe(now);
                if (watched && host.missed() == MISSES_WORTH_TELLING) {
                    around.raiseAlarm(this, now);
                }
                // After an alarm, the watchers' questions serve for everyone.
                alarmed &= host.missed() > 1;
                if (!alarmed && host.missed() >= MISSES_WORTH_TELLING && host.missed() % 2 == 1) {
                    around.observer.suspected(this, now);
                }
            }
            case VERDICT -> {
                around.lostOne = true;
                silencedAt = now;
                conversation.giveUp();
                setSpeaking(false, now);
                if (watched) {
                    around.raiseAlarm(this, now);
                }
            }
        }
    }

    private Presence judge(long now) {
        if (speaking) {
            return PRESENT;
        }
        // A sign on the LAN counts only if it came when a beat was already overdue, or the host already suspect.
        long staleBefore = host.isSilent() ? host.suspectedAt() : lastSpoke + pace().overdue();
        if (lastOnLan > staleBefore && now < lastOnLan + LAN_SIGN_LASTS) {
            return MUFFLED;
        }
        if (presence.isGone()) {
            // Only its speaker brings it back. A host that answers again may have rebooted, and forward nothing.
            return presence;
        }
        if (host.isSilent()) {
            return around.witnesses.confirm(now) ? DEAD : DOUBTED;
        }
        if (presence == DOUBTED) {
            grace.stirred(now);
        }
        return member.ready() && now < grace.end(member.hasPod()) ? AWAY : LAPSED;
    }

    /** When {@link #judge} may say something else with no new evidence. */
    private long reviewAt(long now) {
        long at = switch (presence) {
            case AWAY -> grace.end(member.hasPod());
            case MUFFLED -> lastOnLan + LAN_SIGN_LASTS;
            case PRESENT, DOUBTED, DEAD, LAPSED -> NEVER;
        };
        return Math.min(at > now ? at : NEVER, retrialAt());
    }

    /** A silent host gets another hearing once we are back in touch, and for as long as its speaker is on the LAN. */
    private long retrialAt() {
        if (presence == DOUBTED && !around.witnesses.isIsolated()) {
            return retriedAt + RETRIAL_INTERVAL;
        }
        return presence == MUFFLED && host.isSilent() ? retriedAt + seconds(1) : NEVER;
    }

    private void enter(Presence next, long now) {
        if (next == presence) {
            return;
        }
        if (next == DEAD && host.isSilent()) {
            condemnedIncarnation = conversation.incarnation();
        } else if (next == PRESENT) {
            if (hasBeenHeard() && condemnedIncarnation == conversation.incarnation()) {
                host.misjudged(pace(), now);
            }
            condemnedIncarnation = 0;
            stranger = false;
        }
        leftDeadAt = presence == DEAD ? now : leftDeadAt;
        var news = new PeerNews.Changed(name(), presence, next);
        presence = next;
        around.presenceChanged(news, now);
    }

    /** Returns when the next check is due. */
    private long checkProxy(long now) {
        boolean worthChecking =
                presence == AWAY || (presence == PRESENT && testimony.status().proxy() == ProxyHealth.PASSING);
        if (worthChecking && now >= grace.checkProxyAt()) {
            grace.checkingProxy(presence == AWAY, now);
            member.address().ifPresent(address -> around.outputs.checkProxy(name(), address));
        }
        return worthChecking ? grace.checkProxyAt() : NEVER;
    }

    /** The slower of the two nodes' settings, so one node can be given more time alone. */
    private Pace pace() {
        return around.voice.pace.orSlower(millis(testimony.status().detectionMillis()));
    }

    @Override
    public String toString() {
        return name();
    }
}
