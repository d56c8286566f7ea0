package dev.foghorn.kube.controller;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.allocate.PoolUsage;
import dev.foghorn.kube.ApiException;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.kube.Json;
import dev.foghorn.kube.Query;
import dev.foghorn.kube.Resource;
import dev.foghorn.kube.Watch;
import dev.foghorn.kube.WriteQueue;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** Keeps the counters in each IPAddressPool's status equal to the true ones. */
public final class PoolCounters implements AutoCloseable {
    private record Shown(String pool, Map<Family, PoolUsage> usage) {}

    private record CountersOf(String pool) {}

    private final ApiServer api;
    private final WriteQueue writes;
    private final String namespace;
    private final Watch<Shown> watch;

    /** The callback runs when what a pool shows has changed, which calls for another {@link #reconcile}. */
    public PoolCounters(ApiServer api, WriteQueue writes, String namespace, Runnable onChange) {
        this.api = api;
        this.writes = writes;
        this.namespace = namespace;
        this.watch =
                Watch.start(api, Query.of(Resource.POOLS, PoolCounters::shown).in(namespace), _ -> onChange.run());
    }

    public void reconcile(Map<String, Map<Family, PoolUsage>> usageByPool) {
        for (Shown shown : watch.current()) {
            Map<Family, PoolUsage> usage = usageByPool.get(shown.pool);
            if (usage == null || usage.equals(shown.usage)) {
                writes.cancel(new CountersOf(shown.pool));
            } else {
                writes.submit(
                        WriteQueue.Priority.STATUS_OBJECT, new CountersOf(shown.pool), () -> send(shown.pool, usage));
            }
        }
    }

    @Override
    public void close() {
        watch.close();
    }

    private void send(String pool, Map<Family, PoolUsage> usage) throws ApiException {
        var status = new HashMap<String, Long>();
        usage.forEach((family, counters) -> {
            status.put("assigned" + family, counters.assigned());
            status.put("available" + family, counters.available());
        });
        try {
            api.patch(Resource.POOLS.statusPath(namespace, pool), Map.of("status", status));
        } catch (ApiException e) {
            if (!e.isNotFound()) {
                throw e;
            }
        }
    }

    private static Shown shown(Json pool) {
        Json status = pool.get("status");
        var usage = new EnumMap<Family, PoolUsage>(Family.class);
        if (status.isPresent()) {
            for (Family family : Family.values()) {
                usage.put(
                        family, new PoolUsage(status.number("assigned" + family), status.number("available" + family)));
            }
        }
        return new Shown(pool.metadata().text("name"), usage);
    }
}
