package dev.foghorn.kube;

import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.config.ConfigObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Watches several configuration kinds, and tells of all their objects whenever every kind is in sync. */
final class ConfigObjects implements AutoCloseable {
    private final ApiServer api;
    private final Consumer<Collection<ConfigObject>> listener;
    private final Set<Resource> awaited = new HashSet<>();
    private final Map<ObjectRef, ConfigObject> objects = new HashMap<>();
    private final Map<Resource, Watch<?>> watches = new HashMap<>();

    /** The listener is called by one thread at a time, in order, and must not keep the collection. */
    ConfigObjects(ApiServer api, Consumer<Collection<ConfigObject>> listener) {
        this.api = api;
        this.listener = listener;
    }

    /** Returns whether any of the kinds is new. If so, the listener hears nothing more until that one is in sync. */
    synchronized boolean follow(List<Query<? extends ConfigObject>> queries) {
        int before = watches.size();
        queries.forEach(query -> watches.computeIfAbsent(query.resource(), _ -> start(query)));
        return watches.size() > before;
    }

    private <T extends ConfigObject> Watch<T> start(Query<T> query) {
        awaited.add(query.resource());
        return Watch.start(api, query, changes -> apply(query.resource(), changes));
    }

    private synchronized <T extends ConfigObject> void apply(Resource resource, List<Change<T>> changes) {
        for (Change<T> change : changes) {
            change.before().ifPresent(old -> objects.remove(old.metadata().ref()));
            change.after().ifPresent(object -> objects.put(object.metadata().ref(), object));
        }
        awaited.remove(resource);
        if (awaited.isEmpty()) {
            listener.accept(objects.values());
        }
    }

    @Override
    public synchronized void close() {
        watches.values().forEach(Watch::close);
    }
}
