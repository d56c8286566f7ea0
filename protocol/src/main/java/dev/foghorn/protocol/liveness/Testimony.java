package dev.foghorn.protocol.liveness;

import dev.foghorn.core.election.Condition;
import dev.foghorn.core.election.Member;
import dev.foghorn.core.election.ProxyHealth;
import dev.foghorn.core.link.Link;
import java.util.List;
import java.util.stream.Stream;

/** What one peer has said of itself, filled in from the API server and the LAN where it has said nothing. */
final class Testimony {
    private final Peer peer;
    private final Surroundings around;
    private Beat.Status status = new Beat.Status(Phase.BOOTING, ProxyHealth.UNKNOWN, 0, 0, 0);
    private List<Link> toldLinks = List.of();
    private List<Link> seenLinks = List.of();
    private boolean mayHaveClaims;
    private Condition condition;

    Testimony(Peer peer, Member member, Surroundings around) {
        this.peer = peer;
        this.around = around;
        condition = new Condition(member.links(), ProxyHealth.UNKNOWN, member.draining());
    }

    Beat.Status status() {
        return status;
    }

    Condition condition() {
        return condition;
    }

    void hear(Beat.Status next) {
        if (next.backing() != status.backing() && mayHaveClaims) {
            around.changed();
        }
        status = next;
    }

    void read(Update page, long now) {
        toldLinks = page.links().orElse(toldLinks);
        for (Claim claim : page.claims()) {
            mayHaveClaims = true;
            around.claims.put(peer, claim);
            around.observer.claimChanged(claim, now);
        }
    }

    void forgetClaims() {
        if (mayHaveClaims) {
            around.claims.forget(peer);
        }
        mayHaveClaims = false;
    }

    void seenOn(Link link) {
        seenLinks = Stream.concat(seenLinks.stream().filter(old -> !old.name().equals(link.name())), Stream.of(link))
                .toList();
    }

    /** A speaker that is heard and has told of no links has none, whatever it once published. */
    void reassess(Member member, boolean speaking) {
        List<Link> hearsay = member.links().isEmpty() ? seenLinks : member.links();
        List<Link> links = speaking || !toldLinks.isEmpty() ? toldLinks : hearsay;
        if (!links.equals(condition.links())
                || status.proxy() != condition.proxy()
                || member.draining() != condition.draining()) {
            condition = new Condition(links, status.proxy(), member.draining());
            around.changed();
        }
    }
}
