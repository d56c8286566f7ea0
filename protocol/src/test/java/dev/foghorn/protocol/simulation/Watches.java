package dev.foghorn.protocol.simulation;

import static dev.foghorn.protocol.time.Nanos.millis;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.election.Layer2Planner;
import dev.foghorn.core.election.Outcome;
import dev.foghorn.core.election.PlanChange;
import dev.foghorn.core.election.Roster;
import dev.foghorn.core.election.Roster.SpeakerPod;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.core.link.Link;
import dev.foghorn.core.status.Stance;
import dev.foghorn.core.status.StatusBook;
import dev.foghorn.core.status.StatusObject;
import dev.foghorn.core.status.Step;
import dev.foghorn.protocol.layer2.Layer2Speaker;
import dev.foghorn.protocol.simulation.FakeApi.Kind;
import dev.foghorn.protocol.simulation.Lan.Traffic;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** One speaker's side towards the API: the real planner, roster and status book, behind watches that lag and stall. */
final class Watches {
    private static final long RETRY = millis(500);
    private static final long WRITE_TAKES = millis(4);

    private final Simulation world;
    private final FakeApi api;
    private final Host host;
    private final SpeakerProcess process;
    private final Layer2Planner planner = new Layer2Planner(false);
    private final Roster roster;
    private final StatusBook book;
    private final Map<String, Node> nodes = new HashMap<>();
    private final Map<String, Service> services = new HashMap<>();
    private final Map<String, EndpointSlice> slices = new HashMap<>();
    private final Map<String, StatusObject> statuses = new HashMap<>();
    private final Map<String, List<Link>> published = new HashMap<>();
    private final Map<Kind<?>, Long> stalledUntil = new HashMap<>();
    private final Set<ServiceKey> writing = new HashSet<>();
    private Attendance attendance;
    private boolean syncDue;
    private boolean started;
    private long alarm;

    Watches(Simulation world, Host host, SpeakerProcess process) {
        this.world = world;
        this.host = host;
        this.process = process;
        api = world.api;
        roster = new Roster(Set.of(Family.IPV4), !world.livenessOn);
        book = new StatusBook(host.name);
        planner.configure(api.configuration);
        syncAfter(millis(300 + world.random.nextLong(300)));
    }

    boolean reachesApi() {
        return api.up && (api.host.equals(host.name) || world.lan.connectsBothWays(host.name, api.host, Traffic.TCP));
    }

    /** The watch of one kind delivers nothing for a while, though the others do. */
    void stall(Kind<?> kind, long duration) {
        stalledUntil.merge(kind, world.time.now() + duration, Math::max);
    }

    void apiChanged() {
        syncAfter(millis(1 + world.random.nextLong(20)));
    }

    private void syncAfter(long delay) {
        if (!syncDue && !process.hasEnded()) {
            syncDue = true;
            world.time.after(delay, this::sync);
        }
    }

    private void sync() {
        syncDue = false;
        stalledUntil.values().removeIf(until -> until <= world.time.now());
        if (!process.isRunning() || !reachesApi() || (!started && !stalledUntil.isEmpty())) {
            syncAfter(RETRY);
            return;
        }
        boolean rosterChanged = catchUp(api.speakers, published, (_, _) -> {});
        if (catchUp(api.nodes, nodes, (old, now) -> now.ifPresentOrElse(planner::put, () -> planner.remove(old.get())))
                || rosterChanged) {
            var pods = nodes.values().stream()
                    .map(node -> new SpeakerPod(node.name(), node.internalAddresses()))
                    .toList();
            var members = roster.members(nodes, pods, published);
            process.tell((speaker, now) -> speaker.roster(members, now));
        }
        catchUp(
                api.services,
                services,
                (old, now) -> now.ifPresentOrElse(planner::put, () -> planner.remove(old.get())));
        catchUp(api.slices, slices, (old, now) -> now.ifPresentOrElse(planner::put, () -> planner.remove(old.get())));
        catchUp(api.statuses, statuses, this::onStatus);
        replan();
        if (!stalledUntil.isEmpty()) {
            syncAfter(RETRY);
        }
    }

    private <T> boolean catchUp(Kind<T> kind, Map<String, T> known, BiConsumer<Optional<T>, Optional<T>> changed) {
        if (stalledUntil.containsKey(kind) || kind.objects.equals(known)) {
            return false;
        }
        var names = new TreeSet<>(known.keySet());
        names.addAll(kind.objects.keySet());
        for (String name : names) {
            Optional<T> before = Optional.ofNullable(known.get(name));
            Optional<T> after = Optional.ofNullable(known.compute(name, (_, _) -> kind.objects.get(name)));
            if (!before.equals(after)) {
                changed.accept(before, after);
            }
        }
        return true;
    }

    private void onStatus(Optional<StatusObject> before, Optional<StatusObject> after) {
        book.watched(before, after);
        ServiceKey service = after.or(() -> before).orElseThrow().service();
        Optional<String> node = book.nodesNamedFor(service).stream().findFirst();
        var address = planner.service(service).map(known -> known.ingress().getFirst());
        process.tell((speaker, _) -> speaker.record(service, node, address));
    }

    private void replan() {
        PlanChange change = planner.replan();
        if (!started || (change.changesGroups() && world.bug != Bug.PLAN_IS_NEVER_UPDATED)) {
            process.tell((speaker, now) -> speaker.plan(change, now));
        }
        started = true;
        book.planned(change, planner::isPlanned);
        flush();
    }

    void decided(SharingGroup group, Outcome outcome) {
        Stance stance = Stance.after(outcome, api.nodes.objects.get(host.name).ref());
        group.services().stream().filter(planner::isPlanned).forEach(service -> book.set(service, stance));
    }

    /** After each turn of the packet loop. */
    void follow(Layer2Speaker speaker) {
        if (!speaker.attendance().equals(attendance)) {
            attendance = speaker.attendance();
            book.attend(attendance);
        }
        List<Link> links = speaker.membership().condition().links();
        if (started && api.hasSpeakerCrd && !links.equals(api.speakers.objects.get(host.name)) && reachesApi()) {
            api.speakers.put(host.name, links);
        }
        flush();
    }

    private void flush() {
        book.due(world.time.now()).stream()
                .filter(writing::add)
                .forEach(service -> world.time.after(WRITE_TAKES, () -> write(service)));
        book.deadline().ifPresent(at -> {
            if (at != alarm) {
                alarm = at;
                world.time.at(at, this::flush);
            }
        });
    }

    private void write(ServiceKey service) {
        if (process.hasEnded()) {
            return;
        }
        if (process.isPaused() || !reachesApi()) {
            world.time.after(RETRY, () -> write(service));
            return;
        }
        Optional<Step> step = book.next(service, world.time.now());
        if (step.isEmpty()) {
            writing.remove(service);
            flush();
            return;
        }
        boolean replyLost = world.random.nextDouble() < world.lan.loss;
        Runnable reply = carryOut(service, step.get());
        world.time.after(replyLost ? RETRY : WRITE_TAKES, () -> {
            (replyLost ? (Runnable) () -> book.failed(service) : reply).run();
            write(service);
        });
    }

    /** Returns what the reply will tell. */
    private Runnable carryOut(ServiceKey service, Step step) {
        return switch (step) {
            case Step.Create create -> {
                StatusObject result = api.create(service, create.owner());
                yield () -> book.replyShows(result);
            }
            case Step.Fill(StatusObject object, List<String> details) -> {
                Optional<StatusObject> result = api.fill(object, details);
                yield () -> result.ifPresentOrElse(book::replyShows, () -> book.replySaysGone(object));
            }
            case Step.Delete(StatusObject object) -> {
                if (world.bug != Bug.STATUSES_ARE_NEVER_DELETED) {
                    api.delete(object);
                }
                yield () -> book.replySaysGone(object);
            }
        };
    }
}
