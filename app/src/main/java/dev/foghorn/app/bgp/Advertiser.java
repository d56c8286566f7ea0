package dev.foghorn.app.bgp;

import dev.foghorn.app.Daemon;
import dev.foghorn.app.ProblemEvents;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.cluster.Catalog;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.BgpConfiguration;
import dev.foghorn.core.config.ConfigObject;
import dev.foghorn.core.config.NodeBgp;
import dev.foghorn.core.config.Pools;
import dev.foghorn.core.config.Problem;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.election.Roster;
import dev.foghorn.core.election.Silence;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.route.RouteChange;
import dev.foghorn.core.route.RoutePlanner;
import dev.foghorn.core.status.Stance;
import dev.foghorn.kube.BgpWatch;
import dev.foghorn.kube.Events;
import dev.foghorn.kube.speaker.SpeakerObjects;
import dev.foghorn.kube.speaker.StatusKeeper;
import dev.foghorn.kube.speaker.StatusKind;
import dev.foghorn.linux.SystemCallException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Plans this node's routes, hands them to the BGP loop, and keeps the ServiceBGPStatuses. Used by one thread. */
public final class Advertiser {
    private final String self;
    private final Catalog catalog;
    private final Executor ownThread;
    private final RoutePlanner planner;
    private final StatusKeeper statuses;
    private final SessionReporter sessions;
    private final ProblemEvents problemEvents;
    private final Events events;

    private Pools pools = BgpConfiguration.EMPTY.pools();
    private Optional<List<ConfigObject>> objects = Optional.empty();
    private BgpConfiguration configuration = BgpConfiguration.EMPTY;
    private List<HostLink> links = List.of();
    private Optional<Attendance> attendance = Optional.empty();
    private Optional<ObjectRef> owner = Optional.empty();
    private boolean configurationStale;
    private boolean nodesStale;
    private boolean linksStale;
    private boolean planned;

    private volatile @Nullable BgpLoop loop;
    private volatile boolean nodeIsLeaving;

    /** The executor must run a task on the thread that uses this object, and then have it {@link #replan}. */
    public Advertiser(
            Daemon daemon,
            String self,
            boolean ignoreExcludeLabel,
            Catalog catalog,
            SpeakerObjects speakerObjects,
            Executor ownThread) {
        this.self = self;
        this.catalog = catalog;
        this.ownThread = ownThread;
        planner = new RoutePlanner(self, ignoreExcludeLabel, catalog);
        statuses = new StatusKeeper(daemon.api(), daemon.writes(), daemon.namespace(), self, StatusKind.BGP, _ -> {});
        events = daemon.events();
        problemEvents = new ProblemEvents(events);
        sessions = new SessionReporter(speakerObjects);
        sessions.report(List.of());
        BgpWatch.start(
                daemon.api(),
                daemon.namespace(),
                all -> ownThread.execute(() -> {
                    objects = Optional.of(all);
                    configurationStale = true;
                }));
    }

    public void usePools(Pools next) {
        configurationStale |= !next.equals(pools);
        pools = next;
    }

    public void useLinks(List<HostLink> next) {
        links = next;
        linksStale = true;
    }

    public void nodesChanged() {
        nodesStale = true;
    }

    public void attend(Attendance next) {
        attendance = Optional.of(next);
        // Until there is a plan, every status that our last process left would look unwanted.
        if (planned) {
            statuses.attend(next);
            raiseEvents();
        }
    }

    /**
     * Call it only once the catalog and the pools are complete.
     *
     * @return whether the configuration or the Nodes have changed in a way that BGP may care about
     */
    public boolean replan(Set<ServiceKey> changedServices) {
        if (objects.isEmpty()) {
            return false;
        }
        boolean widely = configurationStale || (nodesStale && !objects.get().isEmpty());
        if (configurationStale) {
            configuration = configuration.reload(objects.get(), pools);
            planner.configure(configuration);
        } else if (widely) {
            planner.nodesChanged();
        }
        planner.servicesChanged(changedServices);
        RouteChange change = planner.replan();
        handOver(change.routes(), widely || linksStale);
        keepStatuses(change);
        if (widely) {
            planned = true;
            nodeIsLeaving = ownNode()
                    .map(node -> !node.ready() || Roster.isDraining(node))
                    .orElse(true);
            attendance.ifPresent(this::attend);
        }
        configurationStale = nodesStale = linksStale = false;
        return widely;
    }

    /** What is wrong with the BGP objects that select this node. */
    public List<Problem> problems() {
        return planner.here().map(NodeBgp::problems).orElse(List.of());
    }

    /** Why nobody announces a Service, given why layer 2 does not. Absent if BGP does. */
    public Optional<Silence> silence(ServiceKey key, Silence ofLayer2) {
        return catalog.service(key).flatMap(service -> planner.silence(service, ofLayer2));
    }

    /** May be called from any thread. */
    public void stop(Duration patience) throws InterruptedException {
        BgpLoop running = loop;
        if (running != null) {
            running.stop(nodeIsLeaving, patience);
        }
    }

    private void handOver(Map<Prefix, Map<String, Attributes>> routes, boolean withNeighbors) {
        BgpLoop running = loop;
        if (withNeighbors) {
            List<Neighbor> neighbors = planner.here().map(NodeBgp::neighbors).orElse(List.of());
            if (running != null || !neighbors.isEmpty()) {
                loop = running = running == null ? startLoop() : running;
                running.apply(routes, neighbors, links);
            }
        } else if (running != null && !routes.isEmpty()) {
            running.apply(routes);
        }
    }

    private BgpLoop startLoop() {
        try {
            return new BgpLoop(self, reports -> ownThread.execute(() -> sessions.report(reports)));
        } catch (SystemCallException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void keepStatuses(RouteChange change) {
        Optional<ObjectRef> node = ownNode().map(Node::ref);
        if (!node.equals(owner)) {
            owner = node;
            planner.advertised().forEach(this::keepStatus);
        }
        change.services().forEach(this::keepStatus);
        // Software picks the node's name and the protocol out of this message, so its start is fixed.
        Notice assigned = Notice.normal("nodeAssigned", "announcing from node \"" + self + "\" with protocol \"bgp\"");
        if (planned) {
            change.begun()
                    .forEach(
                            key -> catalog.service(key).ifPresent(service -> events.happened(service.ref(), assigned)));
        }
    }

    private void keepStatus(ServiceKey service) {
        List<String> peers = planner.peersOf(service);
        statuses.set(
                service,
                peers.isEmpty() || owner.isEmpty() ? Stance.Passive.CLEAR : new Stance.Keep(owner.get(), peers, false));
    }

    /** One speaker does it for all, or a hundred would each raise the same Event. */
    private void raiseEvents() {
        problemEvents.report(
                attendance.filter(Attendance::isCaretaker).isPresent() ? planner.problemsAnywhere() : List.of());
    }

    private Optional<Node> ownNode() {
        return planner.here().map(NodeBgp::node);
    }
}
