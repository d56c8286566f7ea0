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
        submit(decision.service(), () -> send(decision));
    }

    /** The value is the version that it replaces, so the write always changes something and makes a new version. */
    public void fence(Service service) {
        Map<String, Object> metadata = metadata(service, Map.of(Service.FENCE_ANNOTATION, service.version()));
        submit(service, () -> api.patch(path(service), Map.of("metadata", metadata)));
    }

    private void submit(Service service, WriteQueue.Write write) {
        writes.submit(WriteQueue.Priority.SERVICE_STATUS, new StatusOf(service.key()), () -> {
            try {
                write.send();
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
        var annotations = new HashMap<String, @Nullable String>();
        annotations.put(
                ServiceAnnotation.ALLOCATED_FROM_POOL.key(), decision.pool().orElse(null));
        annotations.put(Service.FENCE_ANNOTATION, null);
        var patch = new HashMap<String, Object>();
        patch.put("metadata", metadata(service, annotations));
        if (!decision.addresses().equals(service.ingress())) {
            patch.put("status", Map.of("loadBalancer", Map.of("ingress", ingress(decision, path(service)))));
        }
        api.patch(path(service), patch);
    }

    private static Map<String, Object> metadata(Service service, Map<String, ? extends @Nullable String> annotations) {
        return Map.of("resourceVersion", service.version(), "annotations", annotations);
    }

    private static String path(Service service) {
        return Resource.SERVICES.statusPath(
                service.key().namespace(), service.key().name());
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
