package dev.foghorn.app.speaker;

import dev.foghorn.app.Daemon;
import dev.foghorn.app.bgp.Advertiser;
import dev.foghorn.app.speaker.PacketLoop.Decision;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.Configuration;
import dev.foghorn.core.config.Problem;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.election.Layer2Planner;
import dev.foghorn.core.election.Member;
import dev.foghorn.core.election.PlanChange;
import dev.foghorn.core.election.Roster;
import dev.foghorn.core.election.Roster.SpeakerPod;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.link.Link;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.kube.Change;
import dev.foghorn.kube.ClusterQueries;
import dev.foghorn.kube.ConfigurationState;
import dev.foghorn.kube.ConfigurationWatch;
import dev.foghorn.kube.Watch;
import dev.foghorn.kube.speaker.SpeakerObjects;
import dev.foghorn.kube.speaker.SpeakerObjects.Published;
import dev.foghorn.kube.speaker.SpeakerPods;
import dev.foghorn.kube.speaker.StatusKeeper;
import dev.foghorn.kube.speaker.StatusKind;
import dev.foghorn.protocol.liveness.PeerNews;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The speaker's side towards the API server. It takes all the news that has arrived, plans once, and passes the
 * difference to the packet loop. While the API server is away there is no news, and the loop runs on what it has.
 */
final class Coordinator implements PacketLoop.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);

    private enum Source {
        CONFIGURATION,
        LINKS,
        NODES,
        PODS,
        SERVICES,
        SLICES,
        STATUSES
    }

    private record Recorded(ServiceKey service, Optional<String> node, Optional<IpAddress> address) {}

    private final Daemon daemon;
    private final SpeakerSettings settings;
    private final PacketLoop packets;
    private final BlockingQueue<Runnable> inbox = new LinkedTransferQueue<>();
    private final Set<Source> unheard = EnumSet.allOf(Source.class);
    private final Layer2Planner planner;
    private final Roster roster;
    private final SpeakerObjects speakerObjects;
    private final Layer2Reporter reporter;
    private final PeerReporter peerReporter;
    private final Advertiser advertiser;
    private final ConfigurationState state;

    private final Map<String, Node> nodes = new HashMap<>();
    private final List<SpeakerPod> pods = new ArrayList<>();
    private final Map<String, List<Link>> published = new HashMap<>();
    private final Map<ServiceKey, List<String>> recorded = new HashMap<>();
    private List<Problem> problems = List.of();
    private Optional<List<Problem>> reportedProblems = Optional.empty();
    private boolean rosterStale = true;
    private boolean started;
    private volatile boolean hasNode;

    Coordinator(Daemon daemon, SpeakerSettings settings, PacketLoop packets) {
        this.daemon = daemon;
        this.settings = settings;
        this.packets = packets;
        planner = new Layer2Planner(settings.ignoreExcludeLabel());
        roster = new Roster(settings.families(), !settings.self().livenessOn());
        speakerObjects = new SpeakerObjects(daemon.api(), daemon.writes(), daemon.namespace(), settings.node());
        var statuses = new StatusKeeper(
                daemon.api(),
                daemon.writes(),
                daemon.namespace(),
                settings.node(),
                StatusKind.LAYER2,
                posting(Source.STATUSES, recorded::putAll));
        state = daemon.configurationState(ConfigurationState.Subject.speaker(settings.node()));
        advertiser = new Advertiser(
                daemon, settings.node(), settings.ignoreExcludeLabel(), planner, speakerObjects, inbox::add);
        reporter = new Layer2Reporter(settings.node(), planner, advertiser, statuses, daemon.events());
        peerReporter = new PeerReporter(settings, daemon.events(), nodes);
    }

    /** Without its Node a speaker can announce nothing. May be called from any thread. */
    boolean hasNode() {
        return hasNode;
    }

    Advertiser advertiser() {
        return advertiser;
    }

    /** May be called from any thread. */
    void hostLinks(List<HostLink> links) {
        posting(Source.LINKS, advertiser::useLinks).accept(links);
    }

    void run() {
        ApiServer api = daemon.api();

        ConfigurationWatch.start(
                api, daemon.namespace(), posting(Source.CONFIGURATION, (Configuration configuration) -> {
                    planner.configure(configuration);
                    advertiser.usePools(configuration.pools());
                    problems = configuration.problems();
                }));
        Watch.start(api, ClusterQueries.nodes(), postingEach(Source.NODES, this::onNode));
        Watch.start(api, ClusterQueries.services(), postingEach(Source.SERVICES, this::onService));
        Watch.start(api, ClusterQueries.endpointSlices(), postingEach(Source.SLICES, this::onSlice));
        if (settings.self().livenessOn()) {
            Watch.start(
                    api,
                    SpeakerPods.query(daemon.namespace(), settings.podSelector()),
                    postingEach(Source.PODS, this::onPod));
        } else {
            unheard.remove(Source.PODS);
        }
        speakerObjects.start(changes -> inbox.add(() -> changes.forEach(this::onPublished)));
        try {
            serve();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve() throws InterruptedException {
        var batch = new ArrayList<Runnable>();
        while (true) {
            Runnable first = inbox.poll(reporter.explainSilences(System.nanoTime()), TimeUnit.NANOSECONDS);
            if (first != null) {
                batch.add(first);
                inbox.drainTo(batch);
                batch.forEach(Runnable::run);
                batch.clear();
                if (unheard.isEmpty()) {
                    passOn();
                }
            }
        }
    }

    private void passOn() {
        if (rosterStale) {
            rosterStale = false;
            List<Member> members = roster.members(nodes, pods, published);
            packets.tell((speaker, now) -> speaker.roster(members, now));
        }
        if (!recorded.isEmpty()) {
            List<Recorded> records = recorded.entrySet().stream()
                    .map(entry -> recordOf(entry.getKey(), entry.getValue()))
                    .toList();
            recorded.clear();
            packets.tell((speaker, _) ->
                    records.forEach(each -> speaker.record(each.service(), each.node(), each.address())));
        }
        PlanChange change = planner.replan();
        if (change.changesGroups() || !started) {
            packets.tell((speaker, now) -> speaker.plan(change, now));
        }
        if (advertiser.replan(change.services())) {
            reporter.reconsiderSilences(System.nanoTime());
        }
        reporter.planned(change, System.nanoTime());
        reportProblems();
        if (!started && !hasNode) {
            LOG.warn("There is no Node \"{}\", so this speaker announces nothing. Check --node-name", settings.node());
        }
        started = true;
    }

    private void reportProblems() {
        List<Problem> all =
                Stream.concat(problems.stream(), advertiser.problems().stream()).toList();
        if (!reportedProblems.equals(Optional.of(all))) {
            reportedProblems = Optional.of(all);
            state.report(all);
        }
    }

    private Recorded recordOf(ServiceKey key, List<String> named) {
        return new Recorded(
                key,
                named.stream().findFirst(),
                planner.service(key)
                        .flatMap(service -> service.ingress().stream().findFirst()));
    }

    private <T> Consumer<T> posting(Source source, Consumer<T> handler) {
        return news -> inbox.add(() -> {
            handler.accept(news);
            unheard.remove(source);
        });
    }

    private <T> Consumer<List<Change<T>>> postingEach(Source source, Consumer<Change<T>> handler) {
        return posting(source, changes -> changes.forEach(handler));
    }

    private void onNode(Change<Node> change) {
        advertiser.nodesChanged();
        change.after().ifPresentOrElse(planner::put, () -> planner.remove(change.latest()));
        nodes.compute(change.latest().name(), (_, _) -> change.after().orElse(null));
        if (change.latest().name().equals(settings.node())) {
            Optional<ObjectRef> own = change.after().map(Node::ref);
            own.ifPresent(reporter::runsOn);
            speakerObjects.ownedBy(own);
            hasNode = own.isPresent();
        }
        rosterStale = true;
    }

    private void onService(Change<Service> change) {
        Optional<Service> served = change.after().filter(service -> service.isServedBy(settings.loadBalancerClass()));
        change.before()
                .filter(old -> served.filter(service -> service.uid().equals(old.uid()))
                        .isEmpty())
                .ifPresent(old -> {
                    planner.remove(old);
                    reporter.forget(old);
                });
        served.ifPresent(planner::put);
    }

    private void onSlice(Change<EndpointSlice> change) {
        change.before().ifPresent(planner::remove);
        change.after().ifPresent(planner::put);
    }

    private void onPod(Change<SpeakerPod> change) {
        change.before().ifPresent(pods::remove);
        change.after().ifPresent(pods::add);
        rosterStale = true;
    }

    private void onPublished(Change<Published> change) {
        published.compute(
                change.latest().node(),
                (_, _) -> change.after().map(Published::links).orElse(null));
        rosterStale = true;
    }

    @Override
    public void decided(List<Decision> decisions) {
        inbox.add(() -> decisions.forEach(
                decision -> reporter.decided(decision.group(), decision.outcome(), System.nanoTime())));
    }

    @Override
    public void attendance(Attendance attendance) {
        inbox.add(() -> {
            reporter.attend(attendance, System.nanoTime());
            advertiser.attend(attendance);
        });
    }

    @Override
    public void links(List<Link> links) {
        inbox.add(() -> speakerObjects.publishLinks(links));
    }

    @Override
    public void news(PeerNews news) {
        inbox.add(() -> peerReporter.report(news));
    }
}
