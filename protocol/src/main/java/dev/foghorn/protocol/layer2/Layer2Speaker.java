package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.election.Member;
import dev.foghorn.core.election.Outcome;
import dev.foghorn.core.election.PlanChange;
import dev.foghorn.core.link.HostNetwork;
import dev.foghorn.protocol.liveness.Claim;
import dev.foghorn.protocol.liveness.Footing;
import dev.foghorn.protocol.liveness.Identity;
import dev.foghorn.protocol.liveness.Membership;
import dev.foghorn.protocol.liveness.Observer;
import dev.foghorn.protocol.liveness.Peer;
import dev.foghorn.protocol.liveness.Phase;
import dev.foghorn.protocol.liveness.Presence;
import dev.foghorn.protocol.neighbor.NeighborMessage;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** Joins liveness, the elections and the LAN. Call {@link #advance} after any input, and by the deadline it returns. */
public final class Layer2Speaker {
    /** How long a starting speaker waits for the others, so that the first one up does not take everything. */
    private static final long LONGEST_LISTENING = seconds(3);

    /** Keeps a turn to about a millisecond, so that beats go on while thousands of addresses move. */
    private static final int DECISIONS_PER_TURN = 128;

    private static final long GROUP_UPDATE_INTERVAL = millis(50);

    private final Layer2Outputs outputs;
    private final Holdings holdings = new Holdings();
    private final Records records = new Records();
    private final Membership membership;
    private final OwnLinks links;
    private final Announcer announcer;
    private final Tenures tenures;
    private final Inquiries inquiries;
    private final Introductions introductions;
    private final Election election;
    private final Responder responder;
    private final Homecoming homecoming;

    private HostNetwork network = new HostNetwork(List.of(), Optional.empty());
    private Attendance attendance;

    private long listenUntil = NEVER;
    private long nextGroupUpdate;

    /** @param refreshInterval how often to announce every held address with no cause; 0 for never */
    public Layer2Speaker(
            Identity self, byte[] secret, long refreshInterval, Layer2Outputs outputs, RandomGenerator random) {
        this.outputs = outputs;
        membership = new Membership(self, secret, outputs, new LivenessObserver(), random);
        links = new OwnLinks(outputs);
        announcer = new Announcer(outputs, refreshInterval);
        tenures = new Tenures(membership, links, announcer);
        inquiries = new Inquiries(membership, holdings, links, announcer);
        introductions = new Introductions(membership, links, outputs);
        election = new Election(membership, holdings, records, tenures, links, inquiries);
        responder = new Responder(membership, holdings, tenures, inquiries, outputs);
        homecoming = new Homecoming(membership, holdings, tenures, inquiries);
        attendance = new Attendance(self.node(), false, Set.of(), Set.of());
    }

    /** Takes liveness packets, probe replies and the results of health checks. */
    public Membership membership() {
        return membership;
    }

    public void network(HostNetwork next, long now) {
        network = next;
        membership.contact().gateway(next.gateway());
        links.update(next.links(), membership.member().address(), now);
    }

    public void roster(Collection<Member> members, long now) {
        Optional<IpAddress> ownAddress = membership.member().address();
        membership.roster(members, now);
        introductions.rosterChanged(now);
        if (!ownAddress.equals(membership.member().address())) {
            network(network, now);
        }
    }

    /** The first plan, even an empty one, starts the speaker. The roster and the statuses must come before it. */
    public void plan(PlanChange change, long now) {
        tenures.drop(holdings.apply(change));
        tenures.ipv6Changed |= change.removed().stream().anyMatch(Tenures::hasIpv6);
        if (membership.phase() == Phase.BOOTING) {
            membership.enter(Phase.LISTENING);
            listenUntil = now + LONGEST_LISTENING;
        }
    }

    /** The node that a Service's ServiceL2Status names, and one of the Service's addresses if it has any. */
    public void record(ServiceKey service, Optional<String> node, Optional<IpAddress> address) {
        records.put(service, node);
        Holding holding = address.map(holdings::of).orElse(null);
        if (holding == null) {
            return;
        }
        Peer named = node.map(membership::peer).orElse(null);
        if (!membership.self().livenessOn()
                && holding.tenure != null
                && named != null
                && named.presence() == Presence.PRESENT) {
            // With no liveness, the latest status is the only arbiter there is.
            tenures.giveUp(holding, named);
        }
        holdings.review(holding);
    }

    public void receive(int linkIndex, NeighborMessage message, long now) {
        if (links.overhear(linkIndex, message, now)) {
            return;
        }
        introductions.overhear(linkIndex, message);
        responder.receive(linkIndex, message, now);
    }

    /** Whether it has taken its place among the others. */
    public boolean isReady() {
        return membership.phase() == Phase.READY;
    }

    /** The speakers that are running, as of the last {@link #advance}. */
    public Attendance attendance() {
        return attendance;
    }

    private void takeAttendance() {
        boolean trusted = isReady() && membership.contact().footing() == Footing.SURE;
        // With liveness off, a Ready node that has published nothing may or may not have a speaker.
        Predicate<Peer> certain = peer -> peer.presence() == Presence.PRESENT
                && (peer.hasBeenHeard() || !peer.member().links().isEmpty());
        Predicate<Peer> running = peer -> !peer.presence().isGone();
        attendance =
                new Attendance(membership.self().node(), trusted, names(certain), names(running.and(certain.negate())));
    }

    private Set<String> names(Predicate<Peer> wanted) {
        return membership.peers().stream().filter(wanted).map(Peer::name).collect(toUnmodifiableSet());
    }

    /** Returns the next deadline. */
    public long advance(long now) {
        long deadline = links.advance(now);
        if (links.takeChange()) {
            membership.publish(links.describe(), now);
        }
        deadline = Math.min(deadline, membership.advance(now));
        if (membership.phase() == Phase.LISTENING) {
            deadline = Math.min(deadline, finishListening(now));
        }
        decide(now);
        deadline = Math.min(deadline, homecoming.advance(now));
        deadline = Math.min(deadline, Math.min(inquiries.advance(now), introductions.advance(now)));
        deadline = Math.min(deadline, Math.min(announcer.advance(holdings, now), updateGroups(now)));
        return membership.hasNews() ? now : Math.min(deadline, holdings.deadline(now));
    }

    /** Peers are told that we are ready only after we have taken back what we held, or they would think it vacant. */
    private long finishListening(long now) {
        if (!election.resuming
                && now < listenUntil
                && !membership.peers().stream().allMatch(Layer2Speaker::isAccountedFor)) {
            return listenUntil;
        }
        if (!election.resuming) {
            election.resuming = true;
            holdings.reviewAll();
        } else if (holdings.isSettled()) {
            election.resuming = false;
            membership.enter(Phase.READY);
            takeAttendance();
            holdings.reviewAll();
        }
        return now;
    }

    private static boolean isAccountedFor(Peer peer) {
        return switch (peer.presence()) {
            case AWAY, LAPSED -> peer.isListening() || !(peer.member().hasPod() || peer.hasBeenHeard());
            case PRESENT, MUFFLED, DOUBTED, DEAD -> true;
        };
    }

    private void decide(long now) {
        Holding holding;
        for (int done = 0; done < DECISIONS_PER_TURN && (holding = holdings.next(now)) != null; done++) {
            Outcome outcome = election.decide(holding, now);
            if (!outcome.equals(holding.reported)) {
                holding.reported = outcome;
                outputs.decided(holding.group, outcome);
            }
        }
    }

    private long updateGroups(long now) {
        if (!tenures.ipv6Changed) {
            return NEVER;
        }
        if (now < nextGroupUpdate) {
            return nextGroupUpdate;
        }
        tenures.ipv6Changed = false;
        nextGroupUpdate = now + GROUP_UPDATE_INTERVAL;
        var byLink = new HashMap<Integer, Set<IpAddress>>();
        for (Holding holding : holdings.all()) {
            for (Outlet outlet : holding.outlets) {
                if (outlet.address().family() == Family.IPV6) {
                    byLink.computeIfAbsent(outlet.link(), _ -> new HashSet<>()).add(outlet.address());
                }
            }
        }
        outputs.listenFor(byLink);
        return NEVER;
    }

    private final class LivenessObserver implements Observer {
        @Override
        public void membershipChanged() {

            takeAttendance();
            holdings.reviewAll();
        }

        @Override
        public void claimChanged(Claim claim, long now) {
            Holding holding = holdings.of(claim.address());
            if (holding != null) {
                holdings.review(holding);
                if (claim.kind() == Claim.Kind.CEDED) {
                    tenures.reassert(holding, now);
                }
            }
        }

        @Override
        public void suspected(Peer peer, long now) {
            inquiries.askAboutAnyOf(peer, now);
        }
    }
}
