package dev.foghorn.kube;

import java.util.Optional;

/** An object's record before and after a change. At least one is present, and they differ. */
public record Change<T>(Optional<T> before, Optional<T> after) {
    /** The new record, or the last one of an object that is gone. */
    public T latest() {
        return after.or(() -> before).orElseThrow();
    }
}
