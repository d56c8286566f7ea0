package dev.foghorn.kube;

import dev.foghorn.core.config.ConfigObject;
import dev.foghorn.core.config.Configuration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Watches pools and L2Advertisements, and reports the {@link Configuration} once both are in sync and when it changes. */
public final class ConfigurationWatch implements AutoCloseable {
    private final Consumer<Configuration> listener;
    private final ConfigObjects objects;
    private Optional<Configuration> reported = Optional.empty();

    private ConfigurationWatch(ApiServer api, Consumer<Configuration> listener) {
        this.listener = listener;
        this.objects = new ConfigObjects(api, this::reload);
    }

    /** The listener is called by one thread at a time, in order. */
    public static ConfigurationWatch start(ApiServer api, String namespace, Consumer<Configuration> listener) {
        var watch = new ConfigurationWatch(api, listener);
        watch.objects.follow(List.of(ConfigQueries.pools(namespace), ConfigQueries.l2Advertisements(namespace)));
        return watch;
    }

    private void reload(Collection<ConfigObject> all) {
        Configuration next = reported.orElse(Configuration.EMPTY).reload(all);
        if (!reported.equals(Optional.of(next))) {
            reported = Optional.of(next);
            listener.accept(next);
        }
    }

    @Override
    public void close() {
        objects.close();
    }
}
