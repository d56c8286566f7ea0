package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.NEVER;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Which peers a turn must look at. Most of a large cluster's are asleep, and cost nothing until their time comes. */
final class Agenda {
    /** One peer's place in the agenda. */
    static final class Slot {
        private final Peer peer;
        private boolean awake;
        private long alarm = NEVER;

        Slot(Peer peer) {
            this.peer = peer;
        }

        Peer peer() {
            return peer;
        }
    }

    private record Alarm(long at, Slot slot) {}

    private final Queue<Alarm> alarms = new PriorityQueue<>(Comparator.comparingLong(Alarm::at));
    private List<Slot> awake = new ArrayList<>();

    void wake(Slot slot) {
        if (!slot.awake) {
            slot.awake = true;
            awake.add(slot);
        }
    }

    /** An alarm that turns out to be early does no harm, so a later one never replaces it. */
    void wakeAt(Slot slot, long at) {
        if (at < slot.alarm) {
            slot.alarm = at;
            alarms.add(new Alarm(at, slot));
        }
    }

    /** Each is asleep again unless it is woken or given an alarm. */
    List<Slot> due(long now) {
        while (!alarms.isEmpty() && alarms.element().at <= now) {
            Alarm alarm = alarms.remove();
            if (alarm.at == alarm.slot.alarm) {
                alarm.slot.alarm = NEVER;
                wake(alarm.slot);
            }
        }
        List<Slot> due = awake;
        awake = new ArrayList<>(due.size());
        due.forEach(slot -> slot.awake = false);
        return due;
    }

    long nextAlarm() {
        return alarms.isEmpty() ? NEVER : alarms.element().at;
    }
}
