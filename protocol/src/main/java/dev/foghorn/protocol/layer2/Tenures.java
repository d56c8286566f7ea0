package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.millis;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.election.Interfaces;
import dev.foghorn.core.election.Outcome.Cause;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.protocol.layer2.Holding.Tenure;
import dev.foghorn.protocol.liveness.Claim;
import dev.foghorn.protocol.liveness.Claim.Kind;
import dev.foghorn.protocol.liveness.Membership;
import dev.foghorn.protocol.liveness.Peer;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The acts of a holder. Each keeps three things in step: where we answer, what the LAN hears, and what peers are told. */
final class Tenures {
    /** Two rivals that answer each other's claims at once would fill the LAN. */
    private static final long DEFENCE_INTERVAL = millis(120);

    private static final int ROUNDS_AFTER_RIVAL = 3;

    private final Membership membership;
    private final OwnLinks links;
    private final Announcer announcer;
    private long taken;

    /** Whether the IPv6 addresses that we answer for may have changed. Whoever acts on it clears it. */
    boolean ipv6Changed;

    Tenures(Membership membership, OwnLinks links, Announcer announcer) {
        this.membership = membership;
        this.links = links;
        this.announcer = announcer;
    }

    void take(Holding holding, Kind kind, Interfaces interfaces, Cause cause, long now) {
        var tenure = new Tenure(++taken, cause, kind, interfaces, holding.holder);
        holding.tenure = tenure;
        beginTerm(holding, now);
        holding.heldBy(null);
        answerOn(holding, links.outlets(holding.group.addresses(), interfaces));
        // With no witness we may be wrong, and each further round would draw clients away from the true holder.
        boolean once = kind == Kind.PROVISIONAL || cause == Cause.RESUMED;
        tenure.roundsUntil = once ? now : now + Announcer.ROUND_INTERVAL;
        announcer.announce(holding, holding.outlets, once ? 1 : Announcer.ROUNDS_AFTER_TAKEOVER, now);
        publish(holding, kind);
    }

    /** Carries on under this kind of claim, on whatever links are right for it now. */
    void keep(Holding holding, Tenure tenure, Kind kind, long now) {
        List<Outlet> before = holding.outlets;
        List<Outlet> after = links.outlets(holding.group.addresses(), tenure.interfaces);
        boolean confirmed = tenure.kind == Kind.PROVISIONAL && kind != Kind.PROVISIONAL;
        tenure.kind = kind;
        if (confirmed || !after.equals(before)) {
            answerOn(holding, after);
            // Clients of a link that has stopped answering may be on the same segment as one that goes on.
            boolean all = confirmed
                    || before.stream()
                            .anyMatch(old -> !after.contains(old)
                                    && links.link(old.link()) != null
                                    && holding.group.addresses().contains(old.address()));
            List<Outlet> news = after.stream()
                    .filter(outlet -> all || !before.contains(outlet))
                    .toList();
            announcer.announce(holding, news, kind == Kind.PROVISIONAL ? 1 : Announcer.ROUNDS_AFTER_TAKEOVER, now);
        }
        publish(holding, kind);
    }

    /** Stops answering, in favour of a rival or of nobody. */
    void giveUp(Holding holding, @Nullable Peer rival) {
        holding.tenure = null;
        holding.heldBy(rival);
        answerOn(holding, List.of());
        publish(holding, rival == null ? Kind.RELEASED : Kind.CEDED);
    }

    /** For addresses that have left the plan. */
    void drop(Collection<IpAddress> addresses) {
        addresses.forEach(address -> membership.publish(new Claim(address, Kind.RELEASED, 0)));
    }

    /** Begins a new term for a group that we have kept through a cut. */
    void renew(Holding holding, long now) {
        if (holding.tenure != null) {
            beginTerm(holding, now);
            publish(holding, holding.tenure.kind);
            reassert(holding, now);
        }
    }

    private void beginTerm(Holding holding, long now) {
        holding.term = Math.max(
                holding.term + 1, membership.self().clockStart().plusNanos(now).getEpochSecond());
    }

    /** Calls back clients that may have followed a rival. Any one frame can be lost, so it takes a few rounds. */
    void reassert(Holding holding, long now) {
        defend(holding, now);
        Tenure tenure = holding.tenure;
        if (tenure != null
                && now >= tenure.roundsUntil
                && tenure.kind != Kind.PROVISIONAL
                && !isOutOfTouch(tenure, now)) {
            tenure.roundsUntil = now + Announcer.ROUND_INTERVAL;
            announcer.announceAt(holding, tenure.roundsUntil, ROUNDS_AFTER_RIVAL);
        }
    }

    /** Announces once more, soon enough to have the last word. */
    void defend(Holding holding, long now) {
        Tenure tenure = holding.tenure;
        if (tenure == null || isOutOfTouch(tenure, now)) {
            return;
        }
        if (now >= tenure.defendedAt + DEFENCE_INTERVAL) {
            tenure.defendedAt = now;
            announcer.announce(holding, holding.outlets, 1, now);
        } else if (now >= tenure.defendedAt) {
            tenure.defendedAt += DEFENCE_INTERVAL;
            announcer.announceAt(holding, tenure.defendedAt, 1);
        }
    }

    /**
     * Whether the cluster has probably given this address to another node. What we took provisionally does not count: its
     * former holder is then just as cut off, and one of the two has to stay.
     */
    boolean isOutOfTouch(Tenure tenure, long now) {
        return tenure.kind != Kind.PROVISIONAL
                && (membership.contact().hasJustHealed(now)
                        || membership.contact().isOutOfTouch(now));
    }

    void answerOn(Holding holding, List<Outlet> outlets) {
        if (!outlets.equals(holding.outlets)) {
            holding.outlets = outlets;
            ipv6Changed |= hasIpv6(holding.group);
        }
    }

    static boolean hasIpv6(SharingGroup group) {
        return group.addresses().getLast().family() == Family.IPV6;
    }

    private void publish(Holding holding, Kind kind) {
        holding.group.addresses().forEach(address -> membership.publish(new Claim(address, kind, holding.term)));
    }
}
