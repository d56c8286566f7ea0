package dev.foghorn.protocol.bgp;

import static dev.foghorn.protocol.time.Nanos.NEVER;

import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.bgp.SessionReport.Agreed;
import dev.foghorn.protocol.time.Nanos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The work of an established session: sending routes as fast as the peer reads them, and accounting for it. */
final class Export {
    /** The count is published, so it must not change with every route. */
    private static final long QUIET_BEFORE_COUNTING = Nanos.seconds(1);

    private static final long LONGEST_BETWEEN_COUNTS = Nanos.seconds(10);

    private final Agreement terms;
    private final AdjRibOut rib;
    private List<String> shortfalls = List.of();
    private long countAt = NEVER;
    private long countBy = NEVER;
    private int prefixesSent;

    Export(String peer, RouteTable table, Agreement terms) {
        this.terms = terms;
        rib = new AdjRibOut(peer, table, terms.encoder(), terms.shared().families());
    }

    AdjRibOut rib() {
        return rib;
    }

    void adaptTo(LocalEnd local, Neighbor neighbor) {
        rib.useNextHops(terms.nextHops(local, neighbor));
        shortfalls = terms.shortfalls(local, neighbor);
    }

    /** Does one slice of work, and returns when to be called next. */
    long advance(Outbox outbox, long now) {
        if (outbox.isEmpty() && rib.hasWork()) {
            outbox.addUpdatesFrom(rib);
            outbox.flush(now);
            countBy = Math.min(countBy, now + LONGEST_BETWEEN_COUNTS);
            countAt = Math.min(now + QUIET_BEFORE_COUNTING, countBy);
        }
        if (now >= countAt) {
            prefixesSent = rib.size();
            countAt = countBy = NEVER;
        }
        return outbox.isEmpty() && rib.hasWork() ? now : countAt;
    }

    Agreed agreed(Neighbor neighbor) {
        return new Agreed(
                terms.holdSeconds(),
                (int) Duration.ofNanos(terms.keepalive(neighbor.keepalive())).toSeconds(),
                terms.shared().families().stream().sorted().toList(),
                terms.shared().restart().isPresent(),
                prefixesSent);
    }

    List<String> warnings() {
        var warnings = new ArrayList<>(shortfalls);
        if (rib.hasOversized()) {
            warnings.add("some routes are not sent, because their communities do not fit in a BGP message");
        }
        return warnings;
    }
}
