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
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One speaker's view of all the others. */
public final class Membership {
    public static final int LARGEST_PACKET = Voice.LARGEST_PACKET;

    static final int WATCHERS = 3;

    /** All the slow conversations together come to about 50 packets a second each way, whatever their number. */
    private static final long SLOW_INTERVAL_PER_PEER = millis(20);

    private static final IpAddress LOOPBACK = IpAddress.of("127.0.0.1");

    private final Identity self;
    private final Surroundings around;
    private final Voice voice;
    private final Contact contact;
    private final OwnProxy proxy = new OwnProxy();
    private final Map<String, Peer> byName = new HashMap<>();
    private final Map<Long, Peer> byProbeNonce = new HashMap<>();
    private final Map<Mac, Peer> byMac = new HashMap<>();

    private Member member;
    private Condition condition;
    private boolean ringChanged;
    private boolean othersHaveProxies;

    private long toldVersion;

    public Membership(
            Identity self, byte[] secret, LivenessOutputs outputs, Observer observer, RandomGenerator random) {
        this.self = self;
        voice = new Voice(self.node(), random.nextLong() | 1, self.pace(), new Keyring(secret), outputs);
        around = new Surroundings(voice, outputs, observer, random);
        contact = new Contact(around);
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

    public Contact contact() {
        return contact;
    }

    public Phase phase() {
        return voice.phase;
    }

    public void enter(Phase phase) {
        voice.phase = phase;
        promptAll();
    }

    public void publish(List<Link> links, long now) {
        contact.linksChanged(links, now);
        voice.journal.record(links);
        around.changed();
    }

    public void publish(Claim claim) {
        voice.journal.record(claim);
    }

    public void rotateKey(byte[] secret, long now) {
        voice.keys.rotate(secret, now);
    }

    /** Takes the whole roster, this node included. A speaker that is still heard stays, listed or not. */
    public void roster(Collection<Member> members, long now) {
        var listed = new HashMap<String, Member>();
        members.forEach(each -> listed.put(each.node(), each));
        member = Optional.ofNullable(listed.remove(self.node())).orElse(member);
        contact.apiServerIsLocal(member.controlPlane());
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
        if (stale == null) {
            contact.heardSpeaker(now);
            Optional.ofNullable(byName.get(beat.suspect())).ifPresent(suspect -> suspect.alarm(now));
        }
        return stale;
    }

    public void echoed(Echo echo, long now) {
        Peer peer = byProbeNonce.get(echo.nonce());
        if (peer != null) {
            peer.echoed(echo, now);
        } else {
            contact.echoed(echo, now);
        }
    }

    public void apiServerAnswered(long now) {
        contact.answered(Backing.Backer.API_SERVER, now);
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
        if (contact.findFooting(now) || changed) {
            around.observer.membershipChanged();
        }
        return changed && self.livenessOn() ? now : Math.min(deadline, contact.footingDeadline(now));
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
        contact.beginTurn(now);
        long deadline = NEVER;
        Witnesses.Need need = Witnesses.Need.NONE;
        for (Agenda.Slot slot : around.agenda.due(now)) {
            Peer peer = slot.peer();
            deadline = Math.min(deadline, peer.advance(now));
            Witnesses.Need ofPeer = peer.needOfWitness();
            need = ofPeer.compareTo(need) > 0 ? ofPeer : need;
        }
        return contact.endTurn(need, Math.min(deadline, around.agenda.nextAlarm()), now);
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
        contact.countPeers();
        int notGone = 0;
        othersHaveProxies = false;
        byMac.clear();
        for (Peer peer : around.ring) {
            peer.watch(notGone < WATCHERS, now);
            notGone += peer.presence().isGone() ? 0 : 1;

            othersHaveProxies |= peer.condition().proxy() == ProxyHealth.PASSING;
            peer.condition().links().forEach(link -> byMac.put(link.mac(), peer));
        }
        condition = new Condition(voice.journal.links(), voice.proxy, member.draining());
    }
}
