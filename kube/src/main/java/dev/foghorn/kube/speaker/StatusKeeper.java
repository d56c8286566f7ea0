package dev.foghorn.kube.speaker;

import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.status.Stance;
import dev.foghorn.core.status.Stance.Passive;
import dev.foghorn.core.status.StatusLedger;
import dev.foghorn.core.status.StatusObject;
import dev.foghorn.core.status.Step;
import dev.foghorn.kube.ApiException;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.kube.Change;
import dev.foghorn.kube.Json;
import dev.foghorn.kube.Watch;
import dev.foghorn.kube.WriteQueue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Keeps the status objects of one kind in line with this speaker's {@link Stance} on each Service. It writes nothing
 * until the speaker's {@link Attendance} is trusted; from then on, a Service with no stance is cleared.
 */
public final class StatusKeeper implements AutoCloseable {
    private static final Duration WATCH_LAG_LIMIT = Duration.ofSeconds(30);
    private static final Duration FIRST_TRUCE = Duration.ofSeconds(2);
    private static final int MOST_TRUCE_DOUBLINGS = 5;

    /** More than a takeover needs. If someone keeps undoing our writes, the queue's back-off takes over. */
    private static final int CONFLICTS_PER_PASS = 4;

    private record WriteKey(String kind, ServiceKey service) {
        @Override
        public String toString() {
            return "the " + kind + " of " + service;
        }
    }

    private static final class Entry {
        final StatusLedger ledger = new StatusLedger();
        Stance stance = Passive.CLEAR;
        boolean writing;

        /** Whether the objects have matched this stance. A rival's object after that is contested, not left over. */
        boolean established;

        boolean truce;
        int truces;
    }

    private final ApiServer api;
    private final WriteQueue writes;
    private final String namespace;
    private final StatusKind kind;
    private final Map<ServiceKey, Entry> entries = new HashMap<>();
    private final Watch<StatusObject> watch;
    private Attendance attendance;
    private boolean synced;

    /** The listener hears, for each Service whose objects change, the nodes that they now name; and of the first list. */
    public StatusKeeper(
            ApiServer api,
            WriteQueue writes,
            String namespace,
            String node,
            StatusKind kind,
            Consumer<Map<ServiceKey, List<String>>> listener) {
        this.api = api;
        this.writes = writes;
        this.namespace = namespace;
        this.kind = kind;
        attendance = new Attendance(node, false, Set.of(), Set.of());
        watch = Watch.start(api, kind.query(namespace), changes -> listener.accept(observe(changes)));
    }

    public synchronized void set(ServiceKey service, Stance stance) {
        Entry entry = entry(service);
        if (!stance.equals(entry.stance)) {
            entry.stance = stance;
            entry.established = entry.truce = false;
            entry.truces = 0;
        }
        review(service, entry);
    }

    /** For a Service that the plan has changed for: what held before holds until the election says otherwise. */
    public synchronized void awaitElection(ServiceKey service) {
        if (entry(service).stance == Passive.CLEAR) {
            set(service, Passive.WAIT);
        }
    }

    public synchronized void attend(Attendance next) {
        attendance = next;
        for (ServiceKey service : List.copyOf(entries.keySet())) {
            Entry entry = entry(service);
            entry.established &= entry.stance instanceof Stance.Keep;
            review(service, entry);
        }
    }

    private synchronized Map<ServiceKey, List<String>> observe(List<Change<StatusObject>> changes) {
        var named = new HashMap<ServiceKey, List<String>>();
        for (Change<StatusObject> change : changes) {
            change.before().ifPresent(old -> {
                if (change.after()
                        .filter(now ->
                                now.uid().equals(old.uid()) && now.service().equals(old.service()))
                        .isEmpty()) {
                    Entry entry = entry(old.service());
                    entry.ledger.watchLost(old, entry.writing);
                    named.put(old.service(), List.of());
                }
            });
            change.after().ifPresent(object -> {
                entry(object.service()).ledger.watchShows(object);
                named.put(object.service(), List.of());
            });
        }
        named.replaceAll((service, _) ->
                entry(service).ledger.objects().stream().map(StatusObject::node).toList());
        boolean first = !synced;
        synced = true;
        List.copyOf(first ? entries.keySet() : named.keySet()).forEach(service -> review(service, entry(service)));
        return named;
    }

    private Entry entry(ServiceKey service) {
        return entries.computeIfAbsent(service, _ -> new Entry());
    }

    private void review(ServiceKey service, Entry entry) {
        if (entry.writing) {
            return;
        }
        if (nextStep(service, entry).isPresent()) {
            writes.submit(
                    WriteQueue.Priority.STATUS_OBJECT,
                    new WriteKey(kind.resource().kind(), service),
                    () -> write(service));
        } else if (entry.stance == Passive.CLEAR && entry.ledger.isEmpty() && !entry.established) {
            entries.remove(service);
        } else if (entry.stance == Passive.CLEAR && entry.ledger.isEmpty()) {
            // Remembered for a while, in case the node that we swept up after is alive and writes again.
            later(
                    WATCH_LAG_LIMIT,
                    () -> entries.computeIfPresent(
                            service,
                            (_, now) ->
                                    now.stance == Passive.CLEAR && now.ledger.isEmpty() && !now.writing ? null : now));
        }
    }

    private Optional<Step> nextStep(ServiceKey service, Entry entry) {
        if (!synced || !attendance.trusted() || entry.truce) {
            return Optional.empty();
        }
        List<StatusObject> objects = entry.ledger.objects();
        boolean caretaker = attendance.isCaretaker();
        Optional<Step> step =
                entry
                        .stance
                        .steps(attendance.self(), objects, node -> caretaker && !attendance.isRunning(node))
                        .stream()
                        .findFirst();
        boolean contested = entry.established
                && step.orElse(null) instanceof Step.Delete delete
                && !delete.object().node().equals(attendance.self());
        if (!contested) {
            return step;
        }
        // Another speaker disagrees. It is usually a successor, whom we are about to hear of.
        entry.truce = true;
        later(FIRST_TRUCE.multipliedBy(1L << Math.min(entry.truces++, MOST_TRUCE_DOUBLINGS)), () -> {
            entry.truce = entry.established = false;
            review(service, entry(service));
        });
        return Optional.empty();
    }

    private void later(Duration delay, Runnable action) {
        CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> locked(action));
    }

    private synchronized void locked(Runnable action) {
        action.run();
    }

    /** Each step is worked out afresh, from the latest stance and from what the step before it found. */
    private void write(ServiceKey service) throws ApiException {
        int conflicts = 0;
        try {
            for (Optional<Step> step = begin(service); step.isPresent(); step = begin(service)) {
                try {
                    carryOut(service, step.get());
                } catch (ApiException e) {
                    if (!(e.isConflict() || e.isNotFound()) || ++conflicts > CONFLICTS_PER_PASS) {
                        throw e;
                    }
                    catchUp(service, step.get());
                }
            }
        } catch (ApiException e) {
            locked(() -> entry(service).writing = false);
            throw e;
        }
    }

    private synchronized Optional<Step> begin(ServiceKey service) {
        Entry entry = entry(service);
        Optional<Step> step = nextStep(service, entry);
        if (step.isEmpty()) {
            entry.established |= entry.writing;
            entry.writing = false;
            entry.ledger.settle();
            if (entry.ledger.isAheadOfWatch()) {
                later(WATCH_LAG_LIMIT, () -> {
                    entry.ledger.trustWatch();
                    review(service, entry(service));
                });
            }
            review(service, entry);
        }
        entry.writing = step.isPresent();
        return step;
    }

    private void carryOut(ServiceKey service, Step step) throws ApiException {
        switch (step) {
            case Step.Delete(StatusObject object) -> {
                api.delete(kind.resource().path(namespace, object.name()), object.uid());
                locked(() -> entry(service).ledger.replySaysGone(object));
            }
            case Step.Create create ->
                note(service, api.create(kind.resource().path(namespace), kind.newObject(service, create.owner())));
            case Step.Fill(StatusObject object, List<String> details) ->
                note(
                        service,
                        api.patch(
                                kind.resource().statusPath(namespace, object.name()),
                                kind.statusPatch(object, details)));
        }
    }

    /** Someone else has created, changed or deleted the object since we looked. */
    private void catchUp(ServiceKey service, Step failed) throws ApiException {
        String name = failed instanceof Step.Fill fill
                ? fill.object().name()
                : kind.nameFor(service, attendance().self());
        Optional<Json> found = api.find(kind.resource().path(namespace, name));
        if (found.isPresent()) {
            note(service, found.get());
        } else if (failed instanceof Step.Fill fill) {
            locked(() -> entry(service).ledger.replySaysGone(fill.object()));
        }
    }

    private synchronized Attendance attendance() {
        return attendance;
    }

    private synchronized void note(ServiceKey service, Json reply) {
        entry(service).ledger.replyShows(kind.read(reply));
    }

    @Override
    public void close() {
        watch.close();
    }
}
