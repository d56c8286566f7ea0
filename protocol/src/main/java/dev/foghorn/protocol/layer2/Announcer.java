package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.micros;
import static dev.foghorn.protocol.time.Nanos.millis;

import dev.foghorn.core.address.Family;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Sends announcements and questions at a pace that a link can take, the most awaited first. When thousands of addresses
 * move at once, each gets its first frame before any gets its second.
 */
final class Announcer {
    /** MetalLB's rhythm after a takeover, which switches and clients are known to follow. */
    static final int ROUNDS_AFTER_TAKEOVER = 5;

    static final long ROUND_INTERVAL = millis(1100);

    // 64,000 frames a second is half of what 100 Mbit/s can carry.
    private static final int URGENT_BATCH = 32;
    private static final int UNHURRIED_BATCH = 4;
    private static final long BATCH_INTERVAL = micros(500);

    private enum Frame {
        ANNOUNCEMENT,
        ANNOUNCEMENT_AS_REPLY,
        QUESTION
    }

    /** @param tenure that under which it was queued; null for a question */
    private record Send(
            Holding holding, Holding.@Nullable Tenure tenure, Outlet outlet, Frame frame, long at, int roundsLeft) {}

    private final Layer2Outputs outputs;
    private final long refreshInterval;
    private final Queue<Send> urgent = new ArrayDeque<>();
    private final Queue<Send> secondFrames = new ArrayDeque<>();
    private final Queue<Send> later = new PriorityQueue<>(Comparator.comparingLong(Send::at));
    private final Queue<Holding> toRefresh = new ArrayDeque<>();
    private long nextBatch;
    private int sentInBatch;
    private long nextRefresh;
    private long refreshGap;

    /** @param refreshInterval how often to announce with no cause; 0 for never */
    Announcer(Layer2Outputs outputs, long refreshInterval) {
        this.outputs = outputs;
        this.refreshInterval = refreshInterval;
        nextRefresh = refreshInterval == 0 ? NEVER : 0;
    }

    void announce(Holding holding, List<Outlet> outlets, int rounds, long now) {
        outlets.forEach(
                outlet -> urgent.add(new Send(holding, holding.tenure, outlet, Frame.ANNOUNCEMENT, now, rounds - 1)));
    }

    void announceAt(Holding holding, long at, int rounds) {
        holding.outlets.forEach(
                outlet -> later.add(new Send(holding, holding.tenure, outlet, Frame.ANNOUNCEMENT, at, rounds - 1)));
    }

    void ask(Holding holding, List<Outlet> outlets, long now) {
        outlets.forEach(outlet -> urgent.add(new Send(holding, null, outlet, Frame.QUESTION, now, 0)));
    }

    /** Returns the next deadline. */
    long advance(Holdings holdings, long now) {
        if (now >= nextRefresh) {
            refreshOne(holdings, now);
        }
        if (now >= nextBatch) {
            nextBatch = now + BATCH_INTERVAL;
            sentInBatch = 0;
        }
        while (sentInBatch < URGENT_BATCH && (!urgent.isEmpty() || !secondFrames.isEmpty())) {
            send(urgent.isEmpty() ? secondFrames.remove() : urgent.remove(), now);
        }
        while (sentInBatch < UNHURRIED_BATCH && !later.isEmpty() && later.element().at <= now) {
            send(later.remove(), now);
            while (!secondFrames.isEmpty()) {
                send(secondFrames.remove(), now);
            }
        }
        long due = !urgent.isEmpty() || !secondFrames.isEmpty() ? now : later.isEmpty() ? NEVER : later.element().at;
        return Math.min(Math.max(due, nextBatch), nextRefresh);
    }

    /** Spreads one round over the whole interval. */
    private void refreshOne(Holdings holdings, long now) {
        if (toRefresh.isEmpty()) {
            holdings.all().stream().filter(holding -> holding.tenure != null).forEach(toRefresh::add);
            refreshGap = refreshInterval / Math.max(toRefresh.size(), 1);
        }
        if (!toRefresh.isEmpty()) {
            announceAt(toRefresh.remove(), now, 1);
        }
        nextRefresh = now + refreshGap;
    }

    private void send(Send send, long now) {
        Holding holding = send.holding;
        Outlet outlet = send.outlet;
        if (send.frame == Frame.QUESTION) {
            outputs.sendFrame(outlet.link(), outlet.question());
        } else if (holding.retired
                || send.tenure == null
                || holding.tenure != send.tenure
                || !holding.outlets.contains(outlet)) {
            return;
        } else {
            outputs.sendFrame(outlet.link(), outlet.announcement(send.frame == Frame.ANNOUNCEMENT_AS_REPLY));
        }
        sentInBatch++;
        if (send.frame == Frame.ANNOUNCEMENT && outlet.address().family() == Family.IPV4) {
            secondFrames.add(new Send(holding, send.tenure, outlet, Frame.ANNOUNCEMENT_AS_REPLY, now, 0));
        }
        if (send.roundsLeft > 0) {
            later.add(new Send(
                    holding, send.tenure, outlet, Frame.ANNOUNCEMENT, now + ROUND_INTERVAL, send.roundsLeft - 1));
        }
    }
}
