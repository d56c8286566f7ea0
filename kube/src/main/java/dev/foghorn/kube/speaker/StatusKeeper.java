package dev.foghorn.kube.speaker;

import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.election.PlanChange;
import dev.foghorn.core.status.Stance;
import dev.foghorn.core.status.StatusBook;
import dev.foghorn.core.status.StatusObject;
import dev.foghorn.core.status.Step;
import dev.foghorn.kube.ApiException;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.kube.Change;
import dev.foghorn.kube.Json;
import dev.foghorn.kube.Watch;
import dev.foghorn.kube.WriteQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Connects a {@link StatusBook} to the API server: feeds it the watch, and carries out its steps. */
public final class StatusKeeper implements AutoCloseable {
    /** More than a takeover meets. If someone keeps undoing our writes, the queue's back-off takes over. */
    private static final int CONFLICTS_PER_PASS = 4;

    private record WriteKey(String kind, ServiceKey service) {
        @Override
        public String toString() {
            return "the " + kind + " of " + service;
        }
    }

    private final ApiServer api;
    private final WriteQueue writes;
    private final String namespace;
    private final String node;
    private final StatusKind kind;
    private final StatusBook book;
    private final Watch<StatusObject> watch;
    private Optional<Attendance> attendance = Optional.empty();
    private boolean synced;
    private OptionalLong alarm = OptionalLong.empty();

    /** The listener hears of the first list, and then for each Service whose objects change, the nodes that they name. */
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
        this.node = node;
        this.kind = kind;
        book = new StatusBook(node);
        watch = Watch.start(api, kind.query(namespace), changes -> listener.accept(observe(changes)));
    }

    public void set(ServiceKey service, Stance stance) {
        update(() -> book.set(service, stance));
    }

    public void planned(PlanChange change, Predicate<ServiceKey> isPlanned) {
        update(() -> book.planned(change, isPlanned));
    }

    public void attend(Attendance next) {
        update(() -> {
            attendance = Optional.of(next);
            attendance.filter(_ -> synced).ifPresent(book::attend);
        });
    }

    private Map<ServiceKey, List<String>> observe(List<Change<StatusObject>> changes) {
        var named = new HashMap<ServiceKey, List<String>>();
        update(() -> {
            changes.forEach(change -> book.watched(change.before(), change.after()));
            changes.stream()
                    .flatMap(change -> Stream.concat(change.before().stream(), change.after().stream()))
                    .forEach(object -> named.computeIfAbsent(object.service(), book::nodesNamedFor));
            attendance.filter(_ -> !synced).ifPresent(book::attend);
            synced = true;
        });
        return named;
    }

    /** Changes the book, then queues whatever writes have become due. */
    private synchronized void update(Runnable change) {
        change.run();
        long now = System.nanoTime();
        for (ServiceKey service : book.due(now)) {
            writes.submit(
                    WriteQueue.Priority.STATUS_OBJECT,
                    new WriteKey(kind.resource().kind(), service),
                    () -> write(service));
        }
        if (!book.deadline().equals(alarm)) {
            alarm = book.deadline();
            alarm.ifPresent(at -> CompletableFuture.delayedExecutor(at - now, TimeUnit.NANOSECONDS)
                    .execute(() -> update(() -> {})));
        }
    }

    private void write(ServiceKey service) throws ApiException {
        int conflicts = 0;
        try {
            for (Optional<Step> step = next(service); step.isPresent(); step = next(service)) {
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
            update(() -> book.failed(service));
            throw e;
        }
    }

    private synchronized Optional<Step> next(ServiceKey service) {
        Optional<Step> step = book.next(service, System.nanoTime());
        update(() -> {});
        return step;
    }

    private void carryOut(ServiceKey service, Step step) throws ApiException {
        switch (step) {
            case Step.Delete(StatusObject object) -> {
                api.delete(kind.resource().path(namespace, object.name()), object.uid());
                update(() -> book.replySaysGone(object));
            }
            case Step.Create create ->
                note(api.create(kind.resource().path(namespace), kind.newObject(service, create.owner())));
            case Step.Fill(StatusObject object, List<String> details) ->
                note(api.patch(
                        kind.resource().statusPath(namespace, object.name()), kind.statusPatch(object, details)));
        }
    }

    /** Someone else has created, changed or deleted the object since we looked. */
    private void catchUp(ServiceKey service, Step failed) throws ApiException {
        String name = failed instanceof Step.Fill fill ? fill.object().name() : kind.nameFor(service, node);
        Optional<StatusObject> found =
                api.find(kind.resource().path(namespace, name)).map(kind::read);
        if (found.isPresent() && !found.get().service().equals(service)) {
            // It has our name for this Service, but its labels have been edited. No watch will tell us of it.
            api.delete(kind.resource().path(namespace, name), found.get().uid());
        } else if (found.isPresent()) {
            update(() -> book.replyShows(found.get()));
        } else if (failed instanceof Step.Fill fill) {
            update(() -> book.replySaysGone(fill.object()));
        }
    }

    private void note(Json reply) {
        update(() -> book.replyShows(kind.read(reply)));
    }

    @Override
    public void close() {
        watch.close();
    }
}
