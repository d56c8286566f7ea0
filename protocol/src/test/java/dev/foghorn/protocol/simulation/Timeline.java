package dev.foghorn.protocol.simulation;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** The fake clock. Everything in a simulation happens here, one event at a time, in a repeatable order. */
final class Timeline {
    private record Event(long at, long order, Runnable action) {}

    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long now;
    private long scheduled;

    long now() {
        return now;
    }

    void at(long instant, Runnable action) {
        events.add(new Event(Math.max(instant, now), scheduled++, action));
    }

    void after(long delay, Runnable action) {
        at(now + delay, action);
    }

    void run(long duration) {
        long end = now + duration;
        while (!events.isEmpty() && events.element().at <= end) {
            Event event = events.remove();
            now = event.at;
            event.action.run();
        }
        now = end;
    }
}
