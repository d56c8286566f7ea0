package dev.foghorn.lab.cluster;

import dev.foghorn.core.address.Family;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.probe.Backend;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Describes a LoadBalancer Service. Unless told otherwise: IPv4, policy Cluster, and port 80 for TCP and UDP. */
public final class NewService {
    private final Cluster cluster;
    private final String name;
    private final Map<String, String> labels = new HashMap<>();
    private final Map<String, String> annotations = new HashMap<>();
    private List<Host> endpoints;
    private List<Family> families = List.of(Family.IPV4);
    private String trafficPolicy = "Cluster";
    private int port = 80;

    public NewService(Cluster cluster, String name, Host backend) {
        this.cluster = cluster;
        this.name = name;
        this.endpoints = List.of(backend);
    }

    public NewService families(Family... families) {
        this.families = List.of(families);
        return this;
    }

    public NewService dualStack() {
        return families(Family.IPV4, Family.IPV6);
    }

    /** {@code externalTrafficPolicy: Local}. */
    public NewService local() {
        trafficPolicy = "Local";
        return this;
    }

    /** The hosts that have a ready endpoint. */
    public NewService on(Host... hosts) {
        endpoints = List.of(hosts);
        return this;
    }

    public NewService port(int port) {
        this.port = port;
        return this;
    }

    public NewService label(String key, String value) {
        labels.put(key, value);
        return this;
    }

    public NewService annotation(String key, String value) {
        annotations.put(key, value);
        return this;
    }

    /** One address, or two with a comma between them. */
    public NewService requesting(String addresses) {
        return annotation("metallb.io/loadBalancerIPs", addresses);
    }

    public NewService sharing(String key) {
        return annotation("metallb.io/allow-shared-ip", key);
    }

    /** Creates the EndpointSlices and then the Service, and does not wait for an address. */
    public Service expose() {
        var service = new Service(cluster, name, families);
        service.setEndpoints(endpoints, List.of());
        cluster.apply(new ServiceBuilder()
                .withNewMetadata()
                .withName(name)
                .withNamespace(Service.NAMESPACE)
                .withLabels(labels)
                .withAnnotations(annotations)
                .endMetadata()
                .withNewSpec()
                .withType("LoadBalancer")
                .withAllocateLoadBalancerNodePorts(false)
                .withExternalTrafficPolicy(trafficPolicy)
                .withIpFamilies(families.stream().map(Family::toString).toList())
                .withIpFamilyPolicy(families.size() == 1 ? "SingleStack" : "RequireDualStack")
                .withPorts(Service.PROTOCOLS.stream().map(this::portFor).toList())
                .endSpec()
                .build());
        return service;
    }

    private ServicePort portFor(String protocol) {
        return new ServicePortBuilder()
                .withName(protocol.toLowerCase(Locale.ROOT))
                .withProtocol(protocol)
                .withPort(port)
                .withTargetPort(new IntOrString(Backend.PORT))
                .build();
    }
}
