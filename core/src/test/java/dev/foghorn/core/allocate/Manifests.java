package dev.foghorn.core.allocate;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.Service.FamilyPolicy;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.Metadata;
import dev.foghorn.core.config.Pinning;
import dev.foghorn.core.config.PoolSpec;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Services and pools as a user would describe them, before the API server has given them an identity. */
final class Manifests {
    private Manifests() {}

    /** IPv4, on 80/TCP. The name is {@code name} or {@code namespace/name}. */
    static ServiceManifest service(String name) {
        return new ServiceManifest(key(name));
    }

    static PoolManifest pool(String name, String... addresses) {
        return new PoolManifest(name).addresses(addresses);
    }

    static ServiceKey key(String name) {
        String[] parts = name.split("/", -1);
        return parts.length == 1 ? new ServiceKey("default", name) : new ServiceKey(parts[0], parts[1]);
    }

    static List<IpAddress> ips(String... literals) {
        return Stream.of(literals).map(IpAddress::of).toList();
    }

    static final class ServiceManifest {
        final ServiceKey key;
        private final Map<String, String> labels = new HashMap<>();
        private final Map<String, String> annotations = new HashMap<>();
        private boolean loadBalancer = true;
        private String loadBalancerClass = "";
        private String loadBalancerIp = "";
        private List<Family> families = List.of(Family.IPV4);
        private FamilyPolicy familyPolicy = FamilyPolicy.SINGLE_STACK;
        private TrafficPolicy trafficPolicy = TrafficPolicy.CLUSTER;
        private Map<String, String> selector = Map.of();
        private Service.Port port = new Service.Port("TCP", 80);

        private ServiceManifest(ServiceKey key) {
            this.key = key;
        }

        ServiceManifest label(String name, String value) {
            labels.put(name, value);
            return this;
        }

        ServiceManifest annotation(String name, String value) {
            annotations.put(name, value);
            return this;
        }

        ServiceManifest requesting(String addresses) {
            return annotation("metallb.io/loadBalancerIPs", addresses);
        }

        ServiceManifest fromPool(String pool) {
            return annotation("metallb.io/address-pool", pool);
        }

        ServiceManifest sharing(String sharingKey) {
            return annotation("metallb.io/allow-shared-ip", sharingKey);
        }

        ServiceManifest loadBalancerIp(String address) {
            loadBalancerIp = address;
            return this;
        }

        ServiceManifest ofClass(String name) {
            loadBalancerClass = name;
            return this;
        }

        /** Kubernetes drops the class along with the type. */
        ServiceManifest loadBalancer(boolean isOne) {
            loadBalancer = isOne;
            return isOne ? this : ofClass("");
        }

        ServiceManifest families(FamilyPolicy policy, Family... primaryFirst) {
            familyPolicy = policy;
            families = List.of(primaryFirst);
            return this;
        }

        ServiceManifest preferDualStack() {
            return families(FamilyPolicy.PREFER_DUAL_STACK, Family.IPV4, Family.IPV6);
        }

        ServiceManifest requireDualStack() {
            return families(FamilyPolicy.REQUIRE_DUAL_STACK, Family.IPV4, Family.IPV6);
        }

        ServiceManifest local(String app) {
            trafficPolicy = TrafficPolicy.LOCAL;
            selector = Map.of("app", app);
            return this;
        }

        ServiceManifest port(int number) {
            return port("TCP", number);
        }

        ServiceManifest port(String protocol, int number) {
            port = new Service.Port(protocol, number);
            return this;
        }

        Service stored(long serial, long version, List<IpAddress> ingress, Optional<String> pool, boolean fenced) {
            var all = new HashMap<>(annotations);
            pool.ifPresent(name -> all.put("metallb.io/ip-allocated-from-pool", name));
            if (fenced) {
                all.put(Service.FENCE_ANNOTATION, "set");
            }
            var spec = new Service.Spec(
                    loadBalancer,
                    loadBalancerClass,
                    loadBalancerIp,
                    families,
                    familyPolicy,
                    trafficPolicy,
                    selector,
                    List.of(port));
            return new Service(
                    key,
                    "uid-" + serial,
                    "v" + version,
                    Instant.ofEpochSecond(serial),
                    Map.copyOf(labels),
                    Map.copyOf(all),
                    spec,
                    loadBalancer ? ingress : List.of());
        }
    }

    static final class PoolManifest {
        final String name;
        private List<String> addresses = List.of();
        private boolean autoAssign = true;
        private boolean avoidBuggyIps;
        private Optional<Pinning> pinning = Optional.empty();

        private PoolManifest(String name) {
            this.name = name;
        }

        PoolManifest addresses(String... entries) {
            addresses = List.of(entries);
            return this;
        }

        PoolManifest onRequestOnly() {
            autoAssign = false;
            return this;
        }

        PoolManifest avoidingBuggyIps() {
            avoidBuggyIps = true;
            return this;
        }

        PoolManifest priority(int priority) {
            return pin(
                    old -> new Pinning(priority, old.namespaces(), old.namespaceSelectors(), old.serviceSelectors()));
        }

        PoolManifest forNamespaces(String... names) {
            return pin(old ->
                    new Pinning(old.priority(), List.of(names), old.namespaceSelectors(), old.serviceSelectors()));
        }

        PoolManifest forNamespacesLabelled(String key, String value) {
            return pin(old -> new Pinning(
                    old.priority(), old.namespaces(), List.of(Selector.of(key, value)), old.serviceSelectors()));
        }

        PoolManifest forServicesLabelled(String key, String value) {
            return pin(old -> new Pinning(
                    old.priority(), old.namespaces(), old.namespaceSelectors(), List.of(Selector.of(key, value))));
        }

        private PoolManifest pin(UnaryOperator<Pinning> edit) {
            pinning = Optional.of(edit.apply(pinning.orElse(new Pinning(0, List.of(), List.of(), List.of()))));
            return this;
        }

        PoolSpec stored(long serial) {
            var ref = new ObjectRef("metallb.io/v1beta1", "IPAddressPool", "metallb-system", name, "uid-" + serial);
            return new PoolSpec(
                    new Metadata(ref, Instant.ofEpochSecond(serial), Map.of()),
                    addresses,
                    autoAssign,
                    avoidBuggyIps,
                    pinning);
        }
    }
}
