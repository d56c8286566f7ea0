package dev.foghorn.kube;

import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.config.ConfigObject;
import dev.foghorn.core.config.Configuration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Watches every configuration kind, and reports the {@link Configuration} once all are in sync and when it changes. */
public final class ConfigurationWatch implements AutoCloseable {
    private final Consumer<Configuration> listener;
    private final Set<Resource> awaited = new HashSet<>();
    private final Map<ObjectRef, ConfigObject> objects = new HashMap<>();
    private final List<Watch<?>> watches = new ArrayList<>();
    private Optional<Configuration> reported = Optional.empty();

    private ConfigurationWatch(Consumer<Configuration> listener) {
        this.listener = listener;
    }

    /** The listener is called by one thread at a time, in order. */
    public static ConfigurationWatch start(ApiServer api, String namespace, Consumer<Configuration> listener) {
        var watch = new ConfigurationWatch(listener);
        synchronized (watch) {
            watch.follow(api, ConfigQueries.pools(namespace));
            watch.follow(api, ConfigQueries.l2Advertisements(namespace));
        }
        return watch;
    }

    private <T extends ConfigObject> void follow(ApiServer api, Query<T> query) {
        awaited.add(query.resource());
        watches.add(Watch.start(api, query, changes -> apply(query.resource(), changes)));
    }

    private synchronized <T extends ConfigObject> void apply(Resource resource, List<Change<T>> changes) {
        for (Change<T> change : changes) {
            change.before().ifPresent(old -> objects.remove(old.metadata().ref()));
            change.after().ifPresent(object -> objects.put(object.metadata().ref(), object));
        }
        awaited.remove(resource);
        if (awaited.isEmpty()) {
            Configuration next = reported.orElse(Configuration.EMPTY).reload(objects.values());
            if (!reported.equals(Optional.of(next))) {
                reported = Optional.of(next);
                listener.accept(next);
            }
        }
    }

    @Override
    public synchronized void close() {
        watches.forEach(Watch::close);
    }
}
