package dev.foghorn.app.bgp;

import static java.util.stream.Collectors.toMap;

import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.bgp.SessionReport;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.linux.EventLoop;
import dev.foghorn.linux.SystemCallException;
import dev.foghorn.protocol.bgp.Cause;
import dev.foghorn.protocol.bgp.RouteTable;
import dev.foghorn.protocol.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The thread that runs every BGP and BFD session. Its methods are for other threads to call. */
final class BgpLoop {
    /** Reports are worked out no more often than this, however busy the sessions are. */
    private static final long REPORT_INTERVAL = Nanos.millis(100);

    private final Host host;
    private final Consumer<List<SessionReport>> listener;
    private final RouteTable table = new RouteTable();
    private final BfdPaths bfd;
    private final Map<String, Peering> peerings = new TreeMap<>();
    private List<SessionReport> reported = List.of();
    private long reportAt;
    private boolean stopped;

    /** The listener is called on the loop, and so must not wait. */
    BgpLoop(String node, Consumer<List<SessionReport>> listener) throws SystemCallException {
        this.listener = listener;
        host = new Host(node, new EventLoop());
        bfd = new BfdPaths(host);
        host.loop.runOnOwnThread("bgp", this::advance);
    }

    /** Routes and peers arrive together, so that no session ever sees one without the other. */
    void apply(Map<Prefix, Map<String, Attributes>> changedRoutes, List<Neighbor> neighbors, List<HostLink> links) {
        host.loop.execute(() -> {
            table.offer(changedRoutes);
            host.links = links;
            configure(neighbors, host.loop.now());
        });
    }

    void apply(Map<Prefix, Map<String, Attributes>> changedRoutes) {
        host.loop.execute(() -> table.offer(changedRoutes));
    }

    /** Ends every session. Unless the node is leaving, those with graceful restart leave their routes in place. */
    void stop(boolean nodeIsLeaving, Duration patience) throws InterruptedException {
        var done = new CountDownLatch(1);
        host.loop.execute(() -> {
            long now = host.loop.now();
            if (nodeIsLeaving) {
                peerings.values().forEach(peering -> peering.session().shutDown("The node is shutting down", now));
            } else {
                peerings.values().forEach(peering -> peering.session().leaveForRestart(now));
                // Or the router would take BFD's silence for a failure, and drop the routes that it should keep.
                bfd.shutDown(now);
            }
            stopped = true;
            host.loop.stop();
            done.countDown();
        });
        var _ = done.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void configure(List<Neighbor> neighbors, long now) {
        Map<String, Neighbor> wanted = neighbors.stream().collect(toMap(Neighbor::name, neighbor -> neighbor));
        for (var entry : Map.copyOf(peerings).entrySet()) {
            Neighbor next = wanted.get(entry.getKey());
            if (next == null || !next.session().equals(entry.getValue().settings())) {
                entry.getValue().session().cease(next == null ? Cause.DECONFIGURED : Cause.RECONFIGURED, now);
                entry.getValue().close();
                bfd.set(entry.getKey(), Optional.empty());
                peerings.remove(entry.getKey());
            }
        }
        wanted.forEach((name, neighbor) -> peerings.computeIfAbsent(name, _ -> new Peering(neighbor, table, host, bfd))
                .update(neighbor));
    }

    private long advance(long now) {
        if (stopped) {
            return now;
        }
        long deadline = bfd.advance(now);
        List<Prefix> changed = table.advance();
        for (Peering peering : peerings.values()) {
            peering.session().routesChanged(changed);
            deadline = Math.min(deadline, peering.advance(now));
        }
        if (now < reportAt) {
            deadline = Math.min(deadline, reportAt);
        } else {
            report();
            reportAt = now + REPORT_INTERVAL;
        }
        return table.isSettled() ? Math.min(deadline, bfd.nextChangeAt()) : now;
    }

    private void report() {
        List<SessionReport> reports =
                peerings.values().stream().map(Peering::report).toList();
        if (!reports.equals(reported)) {
            reported = reports;
            listener.accept(reports);
        }
    }
}
