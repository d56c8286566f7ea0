package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.election.Candidate;
import dev.foghorn.core.election.Interfaces;
import dev.foghorn.protocol.liveness.Membership;
import dev.foghorn.protocol.liveness.Peer;
import dev.foghorn.protocol.liveness.Presence;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Asks the LAN about speakers that we cannot hear. One that is alive defends its address with an announcement, which a
 * network that answers ARP for dead hosts never does. Switches shut ports that send ARP fast, so each such speaker is
 * asked about one address at a time, in rotation.
 */
final class Inquiries {
    private static final long FIRST_AFTER = millis(500);
    private static final long INTERVAL = seconds(1);
    private static final long RETRY = millis(250);
    private static final long INTERVAL_ONCE_GONE = seconds(5);

    private static final class Inquiry {
        final SequencedSet<Holding> rotation = new LinkedHashSet<>();
        long nextAt;

        @Nullable
        Holding pending;

        int unanswered;
    }

    private final Membership membership;
    private final Holdings holdings;
    private final OwnLinks links;
    private final Announcer announcer;
    private final Map<Peer, Inquiry> inquiries = new LinkedHashMap<>();

    Inquiries(Membership membership, Holdings holdings, OwnLinks links, Announcer announcer) {
        this.membership = membership;
        this.holdings = holdings;
        this.links = links;
        this.announcer = announcer;
    }

    /** Notes a group that an unheard peer holds, or that we took from it. */
    void follow(Peer peer, Holding holding, long now) {
        Inquiry inquiry = inquiries.computeIfAbsent(peer, _ -> new Inquiry());
        if (inquiry.rotation.isEmpty()) {
            inquiry.nextAt = now + FIRST_AFTER;
        }
        inquiry.rotation.add(holding);
    }

    List<Holding> takenFrom(Peer peer) {
        Inquiry inquiry = inquiries.get(peer);
        return inquiry == null
                ? List.of()
                : inquiry.rotation.stream()
                        .filter(holding -> wasTakenFrom(peer, holding))
                        .toList();
    }

    void answered(Peer peer, Holding holding) {
        Inquiry inquiry = inquiries.get(peer);
        if (inquiry != null && inquiry.pending == holding) {
            inquiry.pending = null;
        }
    }

    void askAboutAnyOf(Peer peer, long now) {
        holdings.all().stream()
                .filter(holding -> holding.holder == peer)
                .findFirst()
                .ifPresent(holding -> ask(holding, now));
    }

    void ask(Holding holding, long now) {
        Map<String, Candidate> candidates = holding.group.candidates();
        Candidate own = candidates.get(membership.self().node());
        Candidate holders = own != null || holding.holder == null ? own : candidates.get(holding.holder.name());
        Interfaces allowed = holders == null ? Interfaces.ALL : holders.interfaces();
        announcer.ask(holding, links.outlets(holding.group.addresses().subList(0, 1), allowed), now);
    }

    /** Returns the next deadline. */
    long advance(long now) {
        long deadline = NEVER;
        for (var each = inquiries.entrySet().iterator(); each.hasNext(); ) {
            var entry = each.next();
            Peer peer = entry.getKey();
            Inquiry inquiry = entry.getValue();
            if (peer.presence() == Presence.PRESENT
                    || inquiry.rotation.isEmpty()
                    || membership.peer(peer.name()) != peer) {
                each.remove();
                continue;
            }
            if (now >= inquiry.nextAt) {
                inquiry.nextAt = pursue(peer, inquiry, now);
            }
            deadline = Math.min(deadline, inquiry.nextAt);
        }
        return deadline;
    }

    private long pursue(Peer peer, Inquiry inquiry, long now) {
        if (peer.presence() == Presence.MUFFLED) {
            return audit(peer, inquiry, now);
        }
        inquiry.pending = null;
        // Of an absent speaker only its stand-in asks. Of a gone one, whoever took its place: it may be back unheard.
        boolean away = peer.presence() == Presence.AWAY;
        Holding next = rotate(
                peer,
                inquiry,
                holding -> away ? !holding.outlets.isEmpty() || !peer.hasBeenHeard() : holding.tenure != null);
        if (next != null) {
            ask(next, now);
        }
        return now + (peer.presence().isGone() ? INTERVAL_ONCE_GONE : INTERVAL);
    }

    /**
     * Keeps a muffled peer's sign of life fresh, and finds addresses that we only believe it holds: those that it leaves
     * undefended while it defends others. If it defends none, its speaker is away, which is another matter.
     */
    private long audit(Peer peer, Inquiry inquiry, long now) {
        Holding suspect = inquiry.pending != null && inquiry.pending.holder == peer ? inquiry.pending : null;
        if (suspect == null && now < peer.lastOnLan() + INTERVAL) {
            // A defence is broadcast, so one node's question serves them all.
            return peer.lastOnLan() + INTERVAL;
        }
        Holding next = rotate(peer, inquiry, holding -> holding.tenure == null && holding != suspect);
        if (next != null) {
            ask(next, now);
        }
        if (suspect == null) {
            inquiry.pending = next;
            inquiry.unanswered = 0;
        } else if (peer.lastOnLan() > now - 2 * RETRY && ++inquiry.unanswered == Election.ASKS) {
            suspect.undefended = true;
            inquiry.pending = null;
            holdings.review(suspect);
        } else {
            ask(suspect, now);
        }
        return now + RETRY;
    }

    /** Brings a peer's next inquiry forward, since its presence may call for a quicker one. */
    void heardOnLan(Peer peer, long now) {
        Inquiry inquiry = inquiries.get(peer);
        if (inquiry != null) {
            inquiry.nextAt = Math.min(inquiry.nextAt, now + INTERVAL);
        }
    }

    private static @Nullable Holding rotate(Peer peer, Inquiry inquiry, Predicate<Holding> wanted) {
        for (int left = inquiry.rotation.size(); left > 0; left--) {
            Holding holding = inquiry.rotation.removeFirst();
            if (!holding.retired && (holding.holder == peer || wasTakenFrom(peer, holding))) {
                inquiry.rotation.addLast(holding);
                if (wanted.test(holding)) {
                    return holding;
                }
            }
        }
        return null;
    }

    private static boolean wasTakenFrom(Peer peer, Holding holding) {
        return holding.tenure != null && holding.tenure.displaced == peer;
    }
}
