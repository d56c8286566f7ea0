package dev.foghorn.lab.host;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * How to undo what a test has broken or added, so that the next one can use the same cluster. The test may have
 * mended it already, so each repair must be safe to repeat.
 */
public final class Repairs {
    private final Deque<Runnable> pending = new ArrayDeque<>();

    public void add(Runnable repair) {
        pending.push(repair);
    }

    public boolean areNeeded() {
        return !pending.isEmpty();
    }

    /** Newest first. */
    public void carryOut() {
        while (areNeeded()) {
            pending.pop().run();
        }
    }

    /** Makes the present state the one that later repairs return to. */
    public void forget() {
        pending.clear();
    }
}
