package dev.foghorn.lab.cluster;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.probe.Backend;
import dev.foghorn.lab.support.Await;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A LoadBalancer Service that exists, and its EndpointSlices. */
public final class Service {
    static final String NAMESPACE = "default";
    static final List<String> PROTOCOLS = List.of("TCP", "UDP");

    private final Cluster cluster;
    private final String name;
    private final List<Family> families;

    Service(Cluster cluster, String name, List<Family> families) {
        this.cluster = cluster;
        this.name = name;
        this.families = families;
    }

    /** What the status says now. */
    public List<IpAddress> ingress() {
        return object().get().getStatus().getLoadBalancer().getIngress().stream()
                .map(entry -> IpAddress.of(entry.getIp()))
                .toList();
    }

    /** Waits for an address of every family. */
    public List<IpAddress> addresses() {
        return Await.value(
                name + " has its addresses",
                () -> Optional.of(ingress()).filter(addresses -> addresses.size() == families.size()));
    }

    /** The first address, which is the one that the election hashes. */
    public IpAddress address() {
        return addresses().getFirst();
    }

    public IpAddress address(Family family) {
        return addresses().stream()
                .filter(address -> address.family() == family)
                .findFirst()
                .orElseThrow();
    }

    public void moveEndpointsTo(Host... hosts) {
        setEndpoints(List.of(hosts), List.of());
    }

    /** Terminating endpoints still serve. */
    public void setEndpoints(List<? extends Host> ready, List<? extends Host> terminating) {
        for (Family family : families) {
            var slice = new EndpointSliceBuilder()
                    .withNewMetadata()
                    .withName(name + "-" + family.toString().toLowerCase(Locale.ROOT))
                    .withNamespace(NAMESPACE)
                    .addToLabels("kubernetes.io/service-name", name)
                    .endMetadata()
                    .withAddressType(family.toString());
            PROTOCOLS.forEach(protocol -> slice.addNewPort()
                    .withName(protocol.toLowerCase(Locale.ROOT))
                    .withProtocol(protocol)
                    .withPort(Backend.PORT)
                    .endPort());
            Stream.concat(ready.stream(), terminating.stream())
                    .forEach(host -> slice.addNewEndpoint()
                            .withAddresses(host.address(family).toString())
                            .withNodeName(host.name())
                            .withNewConditions(ready.contains(host), true, !ready.contains(host))
                            .endEndpoint());
            cluster.apply(slice.build());
        }
    }

    /** Applies a JSON merge patch. */
    public void patch(String json) {
        object().patch(PatchContext.of(PatchType.JSON_MERGE), json);
    }

    /** Writes its status, as a controller would. */
    public void assign(IpAddress address) {
        object().subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"status\": {\"loadBalancer\": {\"ingress\": [{\"ip\": \"%s\"}]}}}".formatted(address));
    }

    public void delete() {
        object().delete();
    }

    /** Found by label, as users' scripts find them. */
    public List<L2Status> statuses() {
        return cluster.l2Statuses().stream()
                .filter(status -> name.equals(status.metadata().getLabels().get("metallb.io/service-name")))
                .toList();
    }

    /** The node that each of its statuses names. */
    public List<String> reportedNodes() {
        return statuses().stream().map(L2Status::node).toList();
    }

    /** What {@code kubectl describe} would show. */
    public List<Event> events() {
        return cluster.api()
                .v1()
                .events()
                .inNamespace(NAMESPACE)
                .withField("involvedObject.uid", object().get().getMetadata().getUid())
                .list()
                .getItems();
    }

    /** The messages of its Warning Events. */
    public List<String> warnings() {
        return events().stream()
                .filter(event -> event.getType().equals("Warning"))
                .map(Event::getMessage)
                .toList();
    }

    private Resource<io.fabric8.kubernetes.api.model.Service> object() {
        return cluster.api().services().inNamespace(NAMESPACE).withName(name);
    }

    @Override
    public String toString() {
        return name;
    }
}
