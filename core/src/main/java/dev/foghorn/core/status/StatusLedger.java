package dev.foghorn.core.status;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One Service's status objects, as far as one speaker knows. The watch lags behind our own writes, and acting on it
 * alone would repeat them, so what a reply has told us is laid over it until it catches up.
 */
public final class StatusLedger {
    private List<StatusObject> watched = List.of();
    private @Nullable StatusObject reply;
    private List<String> deleted = List.of();

    public List<StatusObject> objects() {
        StatusObject fresher = reply;
        if (fresher == null && deleted.isEmpty()) {
            return watched;
        }
        Stream<StatusObject> others = watched.stream()
                .filter(object -> fresher == null || !object.name().equals(fresher.name()));
        return Stream.concat(others, Stream.ofNullable(fresher))
                .filter(object -> !deleted.contains(object.uid()))
                .toList();
    }

    public void watchShows(StatusObject object) {
        watched = replace(object.name(), List.of(object));
        if (reply != null && isCaughtUpWith(reply)) {
            reply = null;
        }
    }

    /** While {@code writing}, a reply may still bring news of the object, which would be older than this. */
    public void watchLost(StatusObject object, boolean writing) {
        watched = replace(object.name(), List.of());
        if (writing) {
            replySaysGone(object);
        } else {
            reply = reply != null && reply.uid().equals(object.uid()) ? null : reply;
            settle();
        }
    }

    public void replyShows(StatusObject object) {
        reply = isCaughtUpWith(object) ? null : object;
    }

    public void replySaysGone(StatusObject object) {
        deleted = Stream.concat(deleted.stream(), Stream.of(object.uid())).toList();
    }

    /** Call it when no write is under way. */
    public void settle() {
        reply = reply != null && deleted.contains(reply.uid()) ? null : reply;
        deleted = List.copyOf(watched.stream()
                .map(StatusObject::uid)
                .filter(deleted::contains)
                .toList());
    }

    public boolean isAheadOfWatch() {
        return reply != null;
    }

    /** A watch that had to list again may never mention an object that came and went meanwhile. */
    public void trustWatch() {
        reply = null;
    }

    public boolean isEmpty() {
        return watched.isEmpty() && reply == null;
    }

    // Versions of one kind of object are rising whole numbers.
    private boolean isCaughtUpWith(StatusObject object) {
        return watched.stream()
                .anyMatch(seen -> seen.name().equals(object.name())
                        && new BigInteger(seen.version()).compareTo(new BigInteger(object.version())) >= 0);
    }

    private List<StatusObject> replace(String name, List<StatusObject> with) {
        var next = new ArrayList<>(watched);
        next.removeIf(object -> object.name().equals(name));
        next.addAll(with);
        return List.copyOf(next);
    }
}
