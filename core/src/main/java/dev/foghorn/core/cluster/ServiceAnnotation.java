package dev.foghorn.core.cluster;

import java.util.Map;
import java.util.Optional;

/** MetalLB's annotations on Services, under its present prefix and its old one. */
public enum ServiceAnnotation {
    ADDRESS_POOL("address-pool"),
    LOAD_BALANCER_IPS("loadBalancerIPs"),
    ALLOW_SHARED_IP("allow-shared-ip"),
    ALLOCATED_FROM_POOL("ip-allocated-from-pool");

    private final String key;
    private final String oldKey;

    ServiceAnnotation(String name) {
        this.key = "metallb.io/" + name;
        this.oldKey = "metallb.universe.tf/" + name;
    }

    /** Whether an annotation is ours, or is near enough that it may be a misspelling of ours. */
    public static boolean isOfInterest(String key) {
        return key.regionMatches(true, 0, "metal", 0, "metal".length()) || key.startsWith("foghorn.dev/");
    }

    public String key() {
        return key;
    }

    public String oldKey() {
        return oldKey;
    }

    /** The spelling in force. The present prefix wins by being there, even with an empty value. */
    public Optional<String> keyIn(Map<String, String> annotations) {
        if (annotations.containsKey(key)) {
            return Optional.of(key);
        }
        return annotations.containsKey(oldKey) ? Optional.of(oldKey) : Optional.empty();
    }

    /** The value in force, unless it is empty. */
    public Optional<String> valueIn(Map<String, String> annotations) {
        return keyIn(annotations).map(annotations::get).filter(value -> !value.isEmpty());
    }
}
