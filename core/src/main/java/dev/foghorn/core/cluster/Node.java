package dev.foghorn.core.cluster;

import dev.foghorn.core.address.IpAddress;
import java.util.List;
import java.util.Map;

/**
 * A Node, without anything that a heartbeat changes.
 *
 * @param annotations only those under {@code foghorn.dev/}
 */
public record Node(
        String name,
        String uid,
        Map<String, String> labels,
        Map<String, String> annotations,
        boolean ready,
        boolean networkUnavailable,
        List<IpAddress> internalAddresses,
        List<IpAddress> externalAddresses) {

    public ObjectRef ref() {
        return new ObjectRef("v1", "Node", "", name, uid);
    }
}
