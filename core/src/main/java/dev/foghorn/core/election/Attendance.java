package dev.foghorn.core.election;

import java.util.Set;

/**
 * The speakers that one speaker has no cause to think gone.
 *
 * @param trusted whether it is ready, and sure that it is not the one cut off
 * @param heard those that it talks to
 * @param unheard those that are restarting, or that it hears only on the LAN
 */
public record Attendance(String self, boolean trusted, Set<String> heard, Set<String> unheard) {
    /** Whether it does the chores that need one speaker only: sweeping up after dead nodes, and explaining silences. */
    public boolean isCaretaker() {
        return trusted && heard.stream().allMatch(other -> self.compareTo(other) < 0);
    }

    public boolean isRunning(String node) {
        return node.equals(self) || heard.contains(node) || unheard.contains(node);
    }
}
