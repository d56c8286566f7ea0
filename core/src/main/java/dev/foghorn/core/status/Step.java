package dev.foghorn.core.status;

import dev.foghorn.core.cluster.ObjectRef;
import java.util.List;

/** One write to a status object. */
public sealed interface Step {
    record Delete(StatusObject object) implements Step {}

    /** The API server ignores the status of a new object, so a {@link Fill} comes next. */
    record Create(ObjectRef owner) implements Step {}

    record Fill(StatusObject object, List<String> details) implements Step {}
}
