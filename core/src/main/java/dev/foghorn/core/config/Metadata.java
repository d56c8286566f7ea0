package dev.foghorn.core.config;

import dev.foghorn.core.cluster.ObjectRef;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;

/** The identity, age and labels of a configuration object. */
public record Metadata(ObjectRef ref, Instant created, Map<String, String> labels) {
    /** Creation times are whole seconds, so the name breaks ties. */
    static final Comparator<Metadata> OLDEST_FIRST = Comparator.comparing(Metadata::created)
            .thenComparing(metadata -> metadata.ref().name());
}
