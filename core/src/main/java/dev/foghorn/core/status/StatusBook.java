package dev.foghorn.core.status;

import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.election.PlanChange;
import dev.foghorn.core.status.Stance.Passive;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * One speaker's account of one kind of status object: what it wants, what exists, and so what to write next. Nothing is
 * due until its {@link Attendance} is trusted. From then on, a Service with no stance is cleared.
 */
public final class StatusBook {
    private static final long WATCH_LAG_LIMIT = Duration.ofSeconds(30).toNanos();
    private static final long FIRST_TRUCE = Duration.ofSeconds(2).toNanos();
    private static final int MOST_TRUCE_DOUBLINGS = 4;

    private static final class Entry {
        final StatusLedger ledger = new StatusLedger();
        Stance stance = Passive.CLEAR;
        boolean writing;

        /** Whether we have had our way. Another node's object after that is contested, not left over. */
        boolean established;

        boolean truce;
        int truces;
    }

    private record Reminder(long at, ServiceKey service, Consumer<Entry> action) {}

    private final Map<ServiceKey, Entry> entries = new HashMap<>();
    private final Set<ServiceKey> unreviewed = new LinkedHashSet<>();
    private final Queue<Reminder> reminders = new PriorityQueue<>(Comparator.comparingLong(Reminder::at));
    private Attendance attendance;
    private boolean caretaker;

    public StatusBook(String self) {
        attendance = new Attendance(self, false, Set.of(), Set.of());
    }

    public void set(ServiceKey service, Stance stance) {
        Entry entry = touch(service);
        if (!stance.equals(entry.stance)) {
            entry.stance = stance;
            entry.established = entry.truce = false;
            entry.truces = 0;
        }
    }

    /** A Service that has left the plan is cleared. One that has entered it waits for its election. */
    public void planned(PlanChange change, Predicate<ServiceKey> isPlanned) {
        change.services().stream().filter(isPlanned.negate()).forEach(service -> set(service, Passive.CLEAR));
        change.added().stream()
                .flatMap(group -> group.services().stream())
                .filter(service -> touch(service).stance == Passive.CLEAR)
                .forEach(service -> set(service, Passive.WAIT));
    }

    /** The caller makes sure that a trusted attendance comes only after the watch's first list. */
    public void attend(Attendance next) {
        attendance = next;
        caretaker = next.isCaretaker();
        entries.values().forEach(entry -> entry.established &= entry.stance instanceof Stance.Keep);
        unreviewed.addAll(entries.keySet());
    }

    /** Takes one change from the watch. */
    public void watched(Optional<StatusObject> before, Optional<StatusObject> after) {
        before.filter(old -> after.filter(now ->
                                now.uid().equals(old.uid()) && now.service().equals(old.service()))
                        .isEmpty())
                .ifPresent(old -> {
                    Entry entry = touch(old.service());
                    entry.ledger.watchLost(old, entry.writing);
                });
        after.ifPresent(object -> touch(object.service()).ledger.watchShows(object));
    }

    public void replyShows(StatusObject object) {
        touch(object.service()).ledger.replyShows(object);
    }

    public void replySaysGone(StatusObject object) {
        touch(object.service()).ledger.replySaysGone(object);
    }

    /** The nodes that the Service's objects name. */
    public List<String> nodesNamedFor(ServiceKey service) {
        Entry entry = entries.get(service);
        return entry == null
                ? List.of()
                : entry.ledger.objects().stream().map(StatusObject::node).toList();
    }

    /** The Services that have come to need a write. For each, carry out {@link #next} until it gives nothing. */
    public List<ServiceKey> due(long now) {
        while (!reminders.isEmpty() && reminders.element().at - now <= 0) {
            Reminder reminder = reminders.remove();
            reminder.action.accept(touch(reminder.service));
        }
        var due = new ArrayList<ServiceKey>();
        for (ServiceKey service : unreviewed) {
            Entry entry = entries.get(service);
            if (entry == null || entry.writing) {
                continue;
            }
            if (step(service, entry, now).isPresent()) {
                due.add(service);
            } else if (entry.stance == Passive.CLEAR && entry.ledger.isEmpty() && !entry.established) {
                entries.remove(service);
            }
        }
        unreviewed.clear();
        return due;
    }

    /** When {@link #due} should be asked again, if nothing else happens. */
    public OptionalLong deadline() {
        return reminders.isEmpty() ? OptionalLong.empty() : OptionalLong.of(reminders.element().at);
    }

    /** Each step is worked out afresh, from the latest stance and from what the step before it found. */
    public Optional<Step> next(ServiceKey service, long now) {
        Entry entry = touch(service);
        Optional<Step> step = step(service, entry, now);
        if (step.isEmpty() && entry.writing) {
            entry.ledger.settle();
            // A node that we have swept up after may be alive after all, and write again.
            boolean swept = entry.stance == Passive.CLEAR;
            entry.established |= swept;
            if (swept || entry.ledger.isAheadOfWatch()) {
                reminders.add(new Reminder(now + WATCH_LAG_LIMIT, service, later -> {
                    later.ledger.trustWatch();
                    later.established &= later.stance instanceof Stance.Keep;
                }));
            }
        }
        entry.writing = step.isPresent();
        return step;
    }

    /** The caller will try {@link #next} again later. */
    public void failed(ServiceKey service) {
        entries.computeIfAbsent(service, _ -> new Entry()).writing = false;
    }

    private Entry touch(ServiceKey service) {
        unreviewed.add(service);
        return entries.computeIfAbsent(service, _ -> new Entry());
    }

    private Optional<Step> step(ServiceKey service, Entry entry, long now) {
        if (!attendance.trusted() || entry.truce) {
            return Optional.empty();
        }
        List<Step> steps = entry.stance.steps(
                attendance.self(), entry.ledger.objects(), node -> caretaker && !attendance.isRunning(node));
        if (steps.isEmpty()) {
            entry.established |= entry.stance instanceof Stance.Keep;
            return Optional.empty();
        }
        if (entry.established
                && steps.getFirst() instanceof Step.Delete(StatusObject object)
                && !object.node().equals(attendance.self())) {
            // It is usually our successor's, whom we are about to hear of. If not, the fight is at least a slow one.
            entry.truce = true;
            long pause = FIRST_TRUCE << Math.min(entry.truces++, MOST_TRUCE_DOUBLINGS);
            reminders.add(new Reminder(now + pause, service, later -> later.truce = later.established = false));
            return Optional.empty();
        }
        return Optional.of(steps.getFirst());
    }
}
