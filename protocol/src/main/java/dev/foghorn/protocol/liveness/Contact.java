package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.link.Link;
import dev.foghorn.protocol.liveness.Backing.Backer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** How well this speaker is in touch with everything else. It calls the {@link Witnesses}, and finds its {@link Footing}. */
public final class Contact {
    private static final long LONG_STALL = millis(250);

    private final Surroundings around;
    private final Witnesses witnesses;
    private final Backing backing;
    private final long gatewayNonce;

    private Optional<IpAddress> gateway = Optional.empty();
    private boolean apiServerIsLocal;
    private int doubted;
    private int notGone;
    private boolean unheard;
    private Footing footing = Footing.SURE;
    private long dueAt = NEVER;
    private long lastHeard;

    Contact(Surroundings around) {
        this.around = around;
        witnesses = around.witnesses;
        backing = around.voice.backing;
        gatewayNonce = around.random.nextLong();
    }

    public Footing footing() {
        return footing;
    }

    /** Of two nodes that claim an address, the one with the higher number was better connected when they parted. */
    public int backing() {
        return backing.weight();
    }

    /** Whether nothing at all answers. */
    public boolean isIsolated() {
        return witnesses.isIsolated();
    }

    /** Whether the rest of the cluster has probably moved on without us. */
    public boolean isOutOfTouch(long now) {
        return witnesses.isOutOfTouch(now);
    }

    /** Whether a host that we had lost along with everything else has only just answered again. */
    public boolean hasJustHealed(long now) {
        return footing != Footing.SURE && now < around.healedAt + seconds(1);
    }

    /** When a node last came back that we had lost along with everything outside the cluster. */
    public long rejoinedAt() {
        return around.rejoinedAt;
    }

    /** Whether any node could hold an address without our knowing. */
    public boolean hasUnheardPeers() {
        return unheard;
    }

    public void gateway(Optional<IpAddress> address) {
        gateway = address;
    }

    void apiServerIsLocal(boolean local) {
        apiServerIsLocal = local;
    }

    void linksChanged(List<Link> links, long now) {
        witnesses.startOver(now);
        if (links.stream().noneMatch(Link::works)) {
            backing.lose();
        }
    }

    void heardSpeaker(long now) {
        lastHeard = now;
    }

    void echoed(Echo echo, long now) {
        if (echo.nonce() == gatewayNonce && now - echo.sentAt() < seconds(1)) {
            answered(Backer.GATEWAY, now);
        }
    }

    void answered(Backer backer, long now) {
        backing.answered(backer, now);
        around.signOfLife(now);
    }

    /** Comes before any verdict of the turn. */
    void beginTurn(long now) {
        if (now - dueAt > around.voice.pace.detection()) {
            witnesses.stalled(dueAt, lastHeard > dueAt, now);
            // One packet that was waiting does not show that the host itself kept running.
            if (witnesses.isRecovering(now) || now - dueAt > LONG_STALL) {
                backing.lose();
                backing.healed(now);
            }
        }
        witnesses.advance(now);
        if (isIsolated() && isOutOfTouch(now)) {
            backing.lose();
        }
    }

    /** Takes the peers' deadline, and returns the earlier of that and its own. */
    long endTurn(Witnesses.Need need, long deadline, long now) {
        witnesses.need(need, now);
        if (around.lostOne || now >= backing.renewAt()) {
            around.lostOne = false;
            seekBacking(now);
        }
        callWitnesses(now);
        dueAt = Math.max(now, Math.min(deadline, Math.min(backing.renewAt(), witnesses.deadline(now))));
        return dueAt;
    }

    void countPeers() {
        doubted = count(presence -> presence == Presence.DOUBTED);
        notGone = count(presence -> !presence.isGone());
        unheard = count(presence -> presence != Presence.PRESENT) > 0;
    }

    /** Returns whether the footing has changed. */
    boolean findFooting(long now) {
        Footing before = footing;
        boolean inTouch = before == Footing.SURE
                ? !isOutOfTouch(now)
                : witnesses.confirm(now) && now >= around.sightingsFollowedUpAt;
        footing = doubted == 0 && inTouch ? Footing.SURE : mayActAlone(now) ? Footing.ALONE : Footing.UNSURE;
        return footing != before;
    }

    /** When the footing may change with no news. */
    long footingDeadline(long now) {
        return footing != Footing.SURE && now < around.sightingsFollowedUpAt ? around.sightingsFollowedUpAt : NEVER;
    }

    /**
     * Losing the only other node is as likely its fault as ours. Losing two or three at once is probably ours, so we wait
     * in case the cut is brief. Losing more with no witness left is surely ours.
     */
    private boolean mayActAlone(long now) {
        boolean alone = notGone == 1 ? isIsolated() : notGone <= Membership.WATCHERS && witnesses.isLongIsolated(now);
        return alone && !witnesses.isRecovering(now);
    }

    private void callWitnesses(long now) {
        if (witnesses.call(now)) {
            probeGateway(now);
            // Those that we have lost are asked too: an answer from one of them means that a cut has healed.
            Stream.concat(some(peer -> peer.presence() == Presence.DOUBTED), some(Peer::couldBeWitness))
                    .forEach(peer -> peer.probe(now));
        }
        if (witnesses.callApiServer(now)) {
            checkApiServer();
        }
    }

    private void seekBacking(long now) {
        int lost = count(presence -> presence == Presence.DEAD || presence == Presence.DOUBTED);
        if (backing.reconsider(2 * lost <= around.ring.size() && !isIsolated(), now)) {
            probeGateway(now);
            checkApiServer();
        }
    }

    private void probeGateway(long now) {
        gateway.ifPresent(address -> around.outputs.sendProbe(address, new Echo(gatewayNonce, now)));
    }

    /** An API server on this very host would answer through any cut. */
    private void checkApiServer() {
        if (!apiServerIsLocal) {
            around.outputs.checkApiServer();
        }
    }

    private Stream<Peer> some(Predicate<Peer> wanted) {
        return around.ring.stream().filter(wanted).limit(Membership.WATCHERS);
    }

    private int count(Predicate<Presence> wanted) {
        return (int) around.ring.stream().map(Peer::presence).filter(wanted).count();
    }
}
