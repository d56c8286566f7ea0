package dev.foghorn.kube.controller;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.allocate.Decision;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceAnnotation;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.kube.ApiException;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.kube.Json;
import dev.foghorn.kube.Resource;
import dev.foghorn.kube.WriteQueue;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a decision to a Service: its addresses and the pool annotation, in one conditional request. */
public final class ServiceStatusWriter {
    private final ApiServer api;
    private final WriteQueue writes;

    private record StatusOf(ServiceKey service) {}

    public ServiceStatusWriter(ApiServer api, WriteQueue writes) {
        this.api = api;
        this.writes = writes;
    }

    public void write(Decision decision) {
        writes.submit(
                WriteQueue.Priority.SERVICE_STATUS,
                new StatusOf(decision.service().key()),
                () -> {
                    try {
                        send(decision);
                    } catch (ApiException e) {
                        // Either means that the Service has moved on, which the watch will show.
                        if (!e.isConflict() && !e.isNotFound()) {
                            throw e;
                        }
                    }
                });
    }

    private void send(Decision decision) throws ApiException {
        Service service = decision.service();
        String path = Resource.SERVICES.statusPath(
                service.key().namespace(), service.key().name());
        var patch = new HashMap<String, Object>();
        patch.put(
                "metadata",
                Map.of(
                        "resourceVersion", service.version(),
                        "annotations",
                                Collections.<String, @Nullable String>singletonMap(
                                        ServiceAnnotation.ALLOCATED_FROM_POOL.key(),
                                        decision.pool().orElse(null))));
        if (!decision.addresses().equals(service.ingress())) {
            patch.put("status", Map.of("loadBalancer", Map.of("ingress", ingress(decision, path))));
        }
        api.patch(path, patch);
    }

    /** A merge patch replaces a list whole, so an entry that stays is read back with whatever others have added to it. */
    private List<Object> ingress(Decision decision, String path) throws ApiException {
        var present = new HashMap<IpAddress, Object>();
        if (!Collections.disjoint(decision.addresses(), decision.service().ingress())) {
            for (Json entry : api.get(path).get("status").get("loadBalancer").list("ingress")) {
                IpAddress.parse(entry.text("ip")).ifPresent(address -> present.put(address, entry.plain()));
            }
        }
        return decision.addresses().stream()
                .map(address -> present.getOrDefault(address, Map.of("ip", address.toString())))
                .toList();
    }
}
