package dev.foghorn.kube;

import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.ObjectRef;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/** The states that last. Each is raised when it begins, and again in every period for as long as it stands. */
final class StandingNotices {
    private final BiConsumer<ObjectRef, Notice> raise;
    private final BiConsumer<ObjectRef, Notice> withdraw;
    private final Map<ObjectRef, List<Notice>> standing = new HashMap<>();

    StandingNotices(BiConsumer<ObjectRef, Notice> raise, BiConsumer<ObjectRef, Notice> withdraw) {
        this.raise = raise;
        this.withdraw = withdraw;
    }

    synchronized void set(ObjectRef object, List<Notice> notices) {
        List<Notice> before = Objects.requireNonNullElse(
                notices.isEmpty() ? standing.remove(object) : standing.put(object, notices), List.of());
        before.stream().filter(old -> !notices.contains(old)).forEach(old -> withdraw.accept(object, old));
        notices.stream().filter(notice -> !before.contains(notice)).forEach(notice -> raise.accept(object, notice));
    }

    /** Runs until interrupted. */
    void renewEvery(Duration period) {
        try {
            while (true) {
                Thread.sleep(period);
                renew();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void renew() {
        standing.forEach((object, notices) -> notices.forEach(notice -> raise.accept(object, notice)));
    }
}
