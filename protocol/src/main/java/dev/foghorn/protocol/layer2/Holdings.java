package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.NEVER;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.election.PlanChange;
import dev.foghorn.core.election.SharingGroup;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every {@link Holding} of the plan, and which of them need another look. */
final class Holdings {
    private record Reminder(long at, Holding holding) {}

    private final Map<IpAddress, Holding> byAddress = new HashMap<>();
    private final Set<Holding> all = new LinkedHashSet<>();
    private final Queue<Holding> waiting = new ArrayDeque<>();
    private final Queue<Reminder> reminders = new PriorityQueue<>(Comparator.comparingLong(Reminder::at));

    @Nullable
    Holding of(IpAddress address) {
        return byAddress.get(address);
    }

    Collection<Holding> all() {
        return all;
    }

    /**
     * A new group carries on from an old one that shares an address with it, so an edit moves nothing. Returns the
     * addresses that we held and may hold no longer.
     */
    Set<IpAddress> apply(PlanChange change) {
        var before = new HashMap<IpAddress, Holding>();
        var dropped = new HashSet<IpAddress>();
        for (SharingGroup group : change.removed()) {
            for (IpAddress address : group.addresses()) {
                Holding old = byAddress.remove(address);
                if (old != null) {
                    before.put(address, old);
                    old.retired = true;
                    all.remove(old);
                    if (old.tenure != null) {
                        dropped.add(address);
                    }
                }
            }
        }
        for (SharingGroup group : change.added()) {
            Holding holding = carryOn(group, before);
            all.add(holding);
            for (IpAddress address : group.addresses()) {
                byAddress.put(address, holding);
                dropped.remove(address);
            }
            review(holding);
        }
        return dropped;
    }

    private static Holding carryOn(SharingGroup group, Map<IpAddress, Holding> before) {
        Holding heir = null;
        for (IpAddress address : group.addresses()) {
            Holding old = before.get(address);
            if (old != null && (heir == null || (heir.tenure == null && old.tenure != null))) {
                heir = old;
            }
        }
        if (heir == null) {
            return new Holding(group);
        }
        if (!heir.retired) {
            return heir.copyFor(group);
        }
        heir.retired = false;
        heir.group = group;
        heir.reported = null;
        return heir;
    }

    void review(Holding holding) {
        if (!holding.queued) {
            holding.queued = true;
            waiting.add(holding);
        }
    }

    void reviewAll() {
        all.forEach(this::review);
    }

    void reviewAt(Holding holding, long at) {
        if (at < holding.reviewAt) {
            holding.reviewAt = at;
            reminders.add(new Reminder(at, holding));
        }
    }

    /** The next holding that needs a look, if any does. */
    @Nullable
    Holding next(long now) {
        while (!reminders.isEmpty() && reminders.element().at <= now) {
            Reminder due = reminders.remove();
            if (due.holding.reviewAt == due.at) {
                due.holding.reviewAt = NEVER;
                review(due.holding);
            }
        }
        for (Holding holding = waiting.poll(); holding != null; holding = waiting.poll()) {
            holding.queued = false;
            if (!holding.retired) {
                return holding;
            }
        }
        return null;
    }

    boolean isSettled() {
        return waiting.isEmpty();
    }

    long deadline(long now) {
        return !waiting.isEmpty() ? now : reminders.isEmpty() ? NEVER : reminders.element().at;
    }
}
