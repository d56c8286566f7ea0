package dev.foghorn.protocol.layer2;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.election.Candidate;
import dev.foghorn.core.election.Condition;
import dev.foghorn.core.election.Contender;
import dev.foghorn.core.election.ElectionHash;
import dev.foghorn.core.election.Interfaces;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.core.election.Trouble;
import dev.foghorn.core.election.Verdict;
import dev.foghorn.core.link.Link;
import dev.foghorn.protocol.liveness.Membership;
import dev.foghorn.protocol.liveness.Peer;
import dev.foghorn.protocol.liveness.Presence;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who is in the running for a group at this moment: its candidates, joined with what liveness says of them. */
final class Field {
    private final Membership membership;
    private final String self;

    Field(Membership membership) {
        this.membership = membership;
        self = membership.self().node();
    }

    /** Null if this node cannot hold the group. */
    @Nullable
    Contender own(SharingGroup group, boolean holder) {
        Candidate candidate = group.candidates().get(self);
        if (candidate == null || isWrittenOff(group)) {
            return null;
        }
        Contender own = Contender.of(self, candidate, group, membership.condition(), holder);
        return own.canAnnounce() ? own : null;
    }

    /** With liveness off, the others take over from a NotReady node. If none of them can, it had better carry on. */
    private boolean isWrittenOff(SharingGroup group) {
        return !membership.self().livenessOn()
                && !membership.member().ready()
                && membership.peers().stream()
                        .anyMatch(peer -> peer.presence() == Presence.PRESENT && of(peer, group, false) != null);
    }

    /** The peer's standing if its speaker were there. Null if it could not hold the group even then. */
    @Nullable
    Contender of(Peer peer, SharingGroup group, boolean holder) {
        Candidate candidate = group.candidates().get(peer.name());
        if (candidate == null) {
            return null;
        }
        Condition condition = peer.condition();
        if (condition.links().isEmpty() && !peer.hasBeenHeard()) {
            return new Contender(
                    peer.name(), candidate, condition.draining() ? Trouble.DRAINING : Trouble.NONE, holder);
        }
        Contender contender = Contender.of(peer.name(), candidate, group, condition, holder);
        return contender.canAnnounce() ? contender : null;
    }

    /** How many nodes come before us for a vacant group, up to a limit. */
    int ahead(Holding holding, Contender own, int limit, long now) {
        // A new address should land by rank even if its node is starting or busy, but a failover waits for nobody.
        Predicate<Peer> awaited = peer -> holding.holder == null && peer.isExpected(now);
        return count(holding, null, awaited, limit, other -> other.ranksBefore(own, holding.group));
    }

    private int count(
            Holding holding, @Nullable Peer holder, Predicate<Peer> awaited, int limit, Predicate<Contender> test) {
        int count = 0;
        for (String node : holding.group.candidates().keySet()) {
            Peer peer = membership.peer(node);
            if (peer != null && (peer.presence() == Presence.PRESENT || awaited.test(peer))) {
                Contender contender = of(peer, holding.group, peer == holder);
                if (contender != null && test.test(contender) && ++count == limit) {
                    break;
                }
            }
        }
        return count;
    }

    /** Whether some other node that is in the running passes a test. */
    boolean any(Holding holding, @Nullable Peer holder, Predicate<Contender> test) {
        return count(holding, holder, _ -> false, 1, test) > 0;
    }

    /** For a group with nobody in the running. */
    Map<String, Verdict> verdicts(SharingGroup group) {
        var verdicts = new HashMap<String, Verdict>();
        for (String node : group.candidates().keySet()) {
            Peer peer = membership.peer(node);
            boolean running = node.equals(self) || (peer != null && peer.presence() == Presence.PRESENT);
            verdicts.put(node, running ? Verdict.NO_USABLE_LINK : Verdict.SPEAKER_DOWN);
        }
        return verdicts;
    }

    /**
     * Whether it falls to us to answer for a holder whose speaker is away. The successor does; if there is none, any
     * speaker on the holder's LAN will do, since it only repeats what the holder would say. Nobody answers for a host that is probably dead.
     */
    boolean standsIn(Holding holding, Peer holder) {
        SharingGroup group = holding.group;
        Predicate<List<Link>> onItsLan = links -> links.stream()
                .anyMatch(link -> counterpart(link, group.addresses().getFirst(), holder, group) != null);
        if (holder.isHostInQuestion() || !onItsLan.test(membership.condition().links())) {
            return false;
        }
        Contender own = own(group, false);
        for (Peer peer : membership.peers()) {
            if (peer.presence() == Presence.PRESENT) {
                Contender other = of(peer, group, false);
                boolean before = own == null
                        ? other != null || ElectionHash.favours(peer.name(), self, group)
                        : other != null && other.ranksBefore(own, group);
                if (before && onItsLan.test(peer.condition().links())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The MAC with which the holder would answer on the segment of another node's link, as far as we can tell. */
    static @Nullable Mac counterpart(Link link, IpAddress address, Peer holder, SharingGroup group) {
        Candidate candidate = group.candidates().get(holder.name());
        Interfaces allowed = candidate == null ? Interfaces.ALL : candidate.interfaces();
        List<Link> theirs = holder.condition().links();
        Link best = null;
        int bestFit = 0;
        for (Link other : theirs) {
            if (link.works() && other.canAnnounce(address) && allowed.allow(other.name())) {
                boolean unnumbered = link.subnets().isEmpty() || other.subnets().isEmpty();
                int fit = link.sharesSubnetWith(other)
                        ? (other.reaches(address) ? 3 : 2)
                        : unnumbered && other.name().equals(link.name()) ? 1 : 0;
                if (fit > bestFit) {
                    best = other;
                    bestFit = fit;
                }
            }
        }
        return best == null ? null : best.mac();
    }
}
