package dev.foghorn.kube;

import dev.foghorn.core.config.BgpPeerSpec;
import dev.foghorn.core.config.ConfigObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** Watches the BGP kinds. A kind that others only refer to is watched from the moment that something could need it. */
public final class BgpWatch {
    private final String namespace;
    private final Consumer<List<ConfigObject>> listener;
    private final ConfigObjects objects;

    private BgpWatch(ApiServer api, String namespace, Consumer<List<ConfigObject>> listener) {
        this.namespace = namespace;
        this.listener = listener;
        this.objects = new ConfigObjects(api, this::changed);
    }

    /** The listener gets all the objects each time, and only when everything that they refer to is in sync. */
    public static void start(ApiServer api, String namespace, Consumer<List<ConfigObject>> listener) {
        new BgpWatch(api, namespace, listener)
                .objects.follow(List.of(BgpQueries.peers(namespace), BgpQueries.advertisements(namespace)));
    }

    private void changed(Collection<ConfigObject> all) {
        var needed = new ArrayList<Query<? extends ConfigObject>>();
        if (!all.isEmpty()) {
            needed.add(BgpQueries.communities(namespace));
            needed.add(BgpQueries.bfdProfiles(namespace));
        }
        if (all.stream()
                .anyMatch(object -> object instanceof BgpPeerSpec peer
                        && !peer.passwordSecret().isEmpty())) {
            needed.add(BgpQueries.passwords(namespace));
        }
        if (!objects.follow(needed)) {
            listener.accept(List.copyOf(all));
        }
    }
}
