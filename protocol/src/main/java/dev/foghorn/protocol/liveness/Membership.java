package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static java.util.Comparator.comparingLong;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.election.Condition;
import dev.foghorn.core.election.ElectionHash;
import dev.foghorn.core.election.Member;
import dev.foghorn.core.election.ProxyHealth;
import dev.foghorn.core.link.Link;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One speaker's view of all the others. */
public final class Membership {
    public static final int LARGEST_PACKET = Voice.LARGEST_PACKET;

    private static final int WATCHERS = 3;

    /** All the slow conversations together come to about 50 packets a second each way, whatever their number. */
    private static final long SLOW_INTERVAL_PER_PEER = millis(20);

    private static final long LONG_STALL = millis(250);
private static final IpAddress LOOPBACK = IpAddress.of("127.0.0.1");

    private final Identity self;
    private final Surroundings around;
    private final Voice voice;
    private final OwnProxy proxy = new OwnProxy();
    private final Map<String, Peer> byName = new HashMap<>();
    private final Map<Long, Peer> byProbeNonce = new HashMap<>();
    private final Map<Mac, Peer> byMac = new HashMap<>();
    private final long gatewayNonce;

    private Member member;
    private Condition condition;
    private Optional<IpAddress> gateway = Optional.empty();
    private boolean ringChanged;
    private boolean othersHaveProxies;
    private boolean unheard;
    private int doubted;
    private int notGone;

    private Footing footing = Footing.SURE;
    private long toldVersion;
    private long dueAt = NEVER;
    private long lastHeard;

    public Membership(
            Identity self, byte[] secret, LivenessOutputs outputs, Observer observer, RandomGenerator random) {
        this.self = self;
        voice = new Voice(self.node(), random.nextLong() | 1, self.pace(), new Keyring(secret), outputs);
        around = new Surroundings(voice, outputs, observer, random);
        gatewayNonce = random.nextLong();
        member = Member.unlisted(self.node(), Optional.empty());
        condition = new Condition(List.of(), ProxyHealth.UNKNOWN, false);
    }

    public Identity self() {
        return self;
    }

    /** What the API server says of this node. */
    public Member member() {
        return member;
    }

    public Condition condition() {
        return condition;
    }

    public List<Peer> peers() {
        return Collections.unmodifiableList(around.ring);
    }

    public @Nullable Peer peer(String node) {
        return byName.get(node);
    }

    public @Nullable Peer peerWith(Mac mac) {
        return byMac.get(mac);
    }

    public ClaimTable claims() {
        return around.claims;
    }

    public Footing footing() {
        return footing;
    }

    /** Of two nodes that claim an address, the one with the higher number was better connected when they parted. */
    public int backing() {
        return voice.backing.weight();
    }

    /** When a node last came back that we had lost along with everything outside the cluster. */
    public long rejoinedAt() {
        return around.rejoinedAt;
    }

    /** Whether any node could hold an address without our knowing. */
    public boolean hasUnheardPeers() {
        return unheard;
    }

    /** Whether a host that we had lost along with everything else has only just answered again. */
    public boolean hasJustHealed(long now) {
        return footing != Footing.SURE && now < around.healedAt + seconds(1);
    }

    /** Whether nothing at all answers. */
    public boolean isIsolated() {
        return around.witnesses.isIsolated();
    }

    public Phase phase() {
        return voice.phase;
    }

    /** Whether the rest of the cluster has probably moved on without us. */
    public boolean isOutOfTouch(long now) {
        return around.witnesses.isOutOfTouch(now);
    }

    public void enter(Phase phase) {
        voice.phase = phase;
        promptAll();
    }

    public void publish(List<Link> links, long now) {
        around.witnesses.startOver(now);
        if (links.stream().noneMatch(Link::works)) {
            voice.backing.lose();
        }
        voice.journal.record(links);
        around.changed();
    }

    public void publish(Claim claim) {
        voice.journal.record(claim);
    }

    public void gateway(Optional<IpAddress> address) {
        gateway = address;
    }

    public void rotateKey(byte[] secret, long now) {
        voice.keys.rotate(secret, now);
    }

    /** Takes the whole roster, this node included. A speaker that is still heard stays, listed or not. */
    public void roster(Collection<Member> members, long now) {
        var listed = new HashMap<String, Member>();
        members.forEach(each -> listed.put(each.node(), each));
        member = Optional.ofNullable(listed.remove(self.node())).orElse(member);
        for (Peer peer : List.copyOf(around.ring)) {
            Member next = listed.remove(peer.name());
            if (next != null) {
                peer.describe(next, now);
            } else if (peer.conversation.isUp()) {
                peer.describe(Member.unlisted(peer.name(), peer.member().address()), now);
            } else {
                remove(peer);
            }
        }
        listed.values().forEach(each -> add(each, Presence.AWAY, now));
        around.changed();
    }

    private Peer add(Member each, Presence presence, long now) {
        var peer = new Peer(each, presence, around, now);
        byName.put(peer.name(), peer);
        byProbeNonce.put(peer.probeNonce, peer);
        around.ring.add(peer);
        peer.wake();
        ringChanged = true;
        return peer;
    }

    private void remove(Peer peer) {
        byName.remove(peer.name());
        byProbeNonce.remove(peer.probeNonce);
        around.ring.remove(peer);
        peer.dismiss();
        ringChanged = true;
    }

    /** Takes in a datagram from the liveness port. Returns null, or why it was ignored. */
    public @Nullable Rejection receive(IpAddress from, ByteBuffer packet, long now) {
        Rejection unsound = voice.keys.verify(packet, self.node(), now);
        if (unsound != null) {
            return unsound;
        }
        Beat beat = BeatCodec.read(packet);
        if (beat == null || beat.sender().equals(self.node())) {
            return Rejection.MALFORMED;
        }
        Peer peer = byName.get(beat.sender());
        if (peer == null) {
            // Our roster may be stale, or yet to come. Until the stranger has proved itself, it counts for nothing.
            peer = add(Member.unlisted(beat.sender(), Optional.of(from)), Presence.LAPSED, now);
        }
        Rejection stale = peer.receive(beat, now);
        lastHeard = stale == null ? now : lastHeard;
        Peer suspect = stale == null ? byName.get(beat.suspect()) : null;
        if (suspect != null) {
            suspect.alarm(now);
        }
        return stale;
    }

    public void echoed(Echo echo, long now) {
        Peer peer = byProbeNonce.get(echo.nonce());
        if (peer != null) {
            peer.echoed(echo, now);
        } else if (echo.nonce() == gatewayNonce && now - echo.sentAt() < seconds(1)) {
            voice.backing.answered(Backing.Backer.GATEWAY, now);
            around.signOfLife(now);
        }
    }

    public void apiServerAnswered(long now) {
        voice.backing.answered(Backing.Backer.API_SERVER, now);
        around.signOfLife(now);
    }

    public void proxyChecked(String node, ProxyAnswer answer, long now) {
        Peer peer = byName.get(node);
        if (peer != null) {
            peer.proxyChecked(answer == ProxyAnswer.HEALTHY, now);
        } else if (node.equals(self.node())) {
            proxy.checked(answer, now);
        }
    }

    /** Tells the others that this speaker is stopping on purpose, and probably coming back. */
    public void sayGoodbye(long now) {
        if (self.livenessOn()) {
            around.ring.forEach(peer -> peer.conversation.sayGoodbye(now));
        }
    }

    /** Returns the next deadline. */
    public long advance(long now) {
        if (ringChanged) {
            formRing();
        }
        long deadline = NEVER;
        if (self.livenessOn()) {
            deadline = Math.min(advancePeers(now), checkOwnProxy(now));
        } else if (around.changed) {
            around.ring.forEach(peer -> peer.judgeByNode(now));
        }
        boolean changed = around.changed;
        if (changed) {
            around.changed = false;
            takeStock(now);
        }
        Footing before = footing;
        footing = findFooting(now);
        if (changed || footing != before) {
            around.observer.membershipChanged();
        }
        if (footing != Footing.SURE && now < around.sightingsFollowedUpAt) {
            deadline = Math.min(deadline, around.sightingsFollowedUpAt);
        }
        return changed && self.livenessOn() ? now : deadline;
    }

    /** Whether something has been published that the peers have yet to be sent. */
    public boolean hasNews() {
        return self.livenessOn() && toldVersion != voice.journal.latest();
    }

    private long advancePeers(long now) {
        if (hasNews()) {
            toldVersion = voice.journal.latest();
            around.ring.forEach(Peer::wake);
        }
        if (now - dueAt > self.pace().detection()) {
            around.witnesses.stalled(dueAt, lastHeard > dueAt, now);
            // One packet that was waiting does not show that the host itself kept running.
if (around.witnesses.isRecovering(now) || now - dueAt > LONG_STALL) { voice.backing.lose();
                voice.backing.healed(now);
            }
        }
        around.witnesses.advance(now);
        if (isIsolated() && isOutOfTouch(now)) {
            voice.backing.lose();
        }
        long deadline = NEVER;
        Witnesses.Need need = Witnesses.Need.NONE;
        for (Agenda.Slot slot : around.agenda.due(now)) {
            Peer peer = slot.peer();
            deadline = Math.min(deadline, peer.advance(now));
            Witnesses.Need ofPeer = peer.needOfWitness();
            need = ofPeer.compareTo(need) > 0 ? ofPeer : need;
        }
        around.witnesses.need(need, now);
        if (around.lostOne || now >= voice.backing.renewAt()) {
            around.lostOne = false;
            seekBacking(now);
        }
        callWitnesses(now);
        deadline = Math.min(deadline, voice.backing.renewAt());
        dueAt = Math.max(now, Math.min(deadline, Math.min(around.agenda.nextAlarm(), around.witnesses.deadline(now))));
        return dueAt;
    }

    private void callWitnesses(long now) {
        if (around.witnesses.call(now)) {
            probeGateway(now);
            // Those that we have lost are asked too: an answer from one of them means that a cut has healed.
            Stream.concat(some(peer -> peer.presence() == Presence.DOUBTED), some(Peer::couldBeWitness))
                    .forEach(peer -> peer.probe(now));
        }
        if (around.witnesses.callApiServer(now)) {
            checkApiServer();
        }
    }

    private void seekBacking(long now) {
        long lost = around.ring.stream()
                .filter(peer -> peer.presence() == Presence.DEAD || peer.presence() == Presence.DOUBTED)
                .count();
        if (voice.backing.reconsider(2 * lost <= around.ring.size() && !isIsolated(), now)) {
            probeGateway(now);
            checkApiServer();
        }
    }

    private void probeGateway(long now) {
        gateway.ifPresent(address -> around.outputs.sendProbe(address, new Echo(gatewayNonce, now)));
    }

    /** An API server on this very host would answer through any cut. */
    private void checkApiServer() {
        if (!member.controlPlane()) {
            around.outputs.checkApiServer();
        }
    }

    private Stream<Peer> some(Predicate<Peer> wanted) {
        return around.ring.stream().filter(wanted).limit(WATCHERS);
    }

    private long checkOwnProxy(long now) {
        if (now >= proxy.checkAt()) {
            proxy.checking(now);
            around.outputs.checkProxy(self.node(), LOOPBACK);
        }
        ProxyHealth health = proxy.health(othersHaveProxies, now);
        if (health != voice.proxy) {
            voice.proxy = health;
            around.changed();
            promptAll();
        }
        return proxy.checkAt();
    }

    private void promptAll() {
        for (Peer peer : around.ring) {
            peer.conversation.prompt();
            peer.wake();
        }
    }

    /** The ring is in hash order, since nodes with neighbouring names tend to share a rack and its power. */
    private void formRing() {
        long own = ElectionHash.of(self.node(), "");
        var place = new HashMap<Peer, Long>();
        around.ring.forEach(peer -> place.put(peer, ElectionHash.of(peer.name(), "") - own + Long.MIN_VALUE));
        around.ring.sort(comparingLong(peer -> place.getOrDefault(peer, 0L)));
        around.slowInterval = seconds(1 + around.ring.size() * SLOW_INTERVAL_PER_PEER / seconds(1));
        ringChanged = false;
        around.changed();
    }

    /** Works out everything that follows from the peers' presence and condition. */
    private void takeStock(long now) {
        doubted = notGone = 0;
        othersHaveProxies = unheard = false;
        byMac.clear();
        for (Peer peer : around.ring) {
            peer.watch(notGone < WATCHERS, now);
            notGone += peer.presence().isGone() ? 0 : 1;
            doubted += peer.presence() == Presence.DOUBTED ? 1 : 0;
            unheard |= peer.presence() != Presence.PRESENT;
            othersHaveProxies |= peer.condition().proxy() == ProxyHealth.PASSING;
            peer.condition().links().forEach(link -> byMac.put(link.mac(), peer));
        }
        condition = new Condition(voice.journal.links(), voice.proxy, member.draining());
    }

    /**
     * Losing the only other node is as likely its fault as ours. Losing two or three at once is probably ours, so we
     * wait in case the cut is brief. Losing more with no witness left is surely ours.
     */
    private Footing findFooting(long now) {
        if (doubted == 0
                && (footing == Footing.SURE
                        ? !isOutOfTouch(now)
                        : around.witnesses.confirm(now) && now >= around.sightingsFollowedUpAt)) {
            return Footing.SURE;
        }
        boolean alone = notGone == 1
                ? around.witnesses.isIsolated()
                : notGone <= WATCHERS && around.witnesses.isLongIsolated(now);
        return alone && !around.witnesses.isRecovering(now) ? Footing.ALONE : Footing.UNSURE;
    }
}
