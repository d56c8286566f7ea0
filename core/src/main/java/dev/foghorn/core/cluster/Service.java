package dev.foghorn.core.cluster;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Service, as far as a load balancer is concerned.
 *
 * @param version the resourceVersion, on which a write is made conditional
 * @param annotations only those that {@link ServiceAnnotation#isOfInterest} keeps
 * @param ingress the addresses in its status, in order, whoever wrote them
 */
public record Service(
        ServiceKey key,
        String uid,
        String version,
        Instant created,
        Map<String, String> labels,
        Map<String, String> annotations,
        Spec spec,
        List<IpAddress> ingress) {
    /** Set by the controller to void writes that were planned from an earlier version, and removed by its next write. */
    public static final String FENCE_ANNOTATION = "foghorn.dev/fence";

    /**
     * What its owner asked for.
     *
     * @param loadBalancer whether the type is LoadBalancer
     * @param loadBalancerClass empty for none
     * @param loadBalancerIp as typed, or empty
     * @param families those of its cluster IPs, the primary one first
     */
    public record Spec(
            boolean loadBalancer,
            String loadBalancerClass,
            String loadBalancerIp,
            List<Family> families,
            FamilyPolicy familyPolicy,
            TrafficPolicy trafficPolicy,
            Map<String, String> selector,
            List<Port> ports) {}

    public record Port(String protocol, int number) {
        @Override
        public String toString() {
            return number + "/" + protocol;
        }
    }

    public enum FamilyPolicy {
        SINGLE_STACK,
        PREFER_DUAL_STACK,
        REQUIRE_DUAL_STACK
    }

    /** The {@code externalTrafficPolicy}. */
    public enum TrafficPolicy {
        CLUSTER,
        LOCAL
    }

    public ObjectRef ref() {
        return new ObjectRef("v1", "Service", key.namespace(), key.name(), uid);
    }

    /** Whether a load balancer of this class serves it. The empty class serves Services that name none. */
    public boolean isServedBy(String loadBalancerClass) {
        return spec.loadBalancer() && spec.loadBalancerClass().equals(loadBalancerClass);
    }

    public Optional<String> sharingKey() {
        return ServiceAnnotation.ALLOW_SHARED_IP.valueIn(annotations);
    }

    /** Whether it carries the sharing annotation at all, even with no value. */
    public boolean hasSharingAnnotation() {
        return ServiceAnnotation.ALLOW_SHARED_IP.keyIn(annotations).isPresent();
    }

    public Optional<String> requestedPool() {
        return ServiceAnnotation.ADDRESS_POOL.valueIn(annotations).map(String::strip);
    }

    /** The pool that the controller recorded. Users can write this too, so it is only a hint. */
    public Optional<String> allocatedFrom() {
        return Optional.ofNullable(annotations.get(ServiceAnnotation.ALLOCATED_FROM_POOL.key()));
    }
}
