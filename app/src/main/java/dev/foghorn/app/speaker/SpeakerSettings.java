package dev.foghorn.app.speaker;

import dev.foghorn.core.address.Family;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.protocol.liveness.Identity;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/**
 * The speaker's flags, checked.
 *
 * @param listenOn absent if liveness is off
 * @param refreshInterval in nanoseconds; 0 for never
 */
record SpeakerSettings(
        Identity self,
        Optional<Endpoint> listenOn,
        String podSelector,
        Optional<Path> keyFile,
        long refreshInterval,
        Exclusions exclusions,
        String loadBalancerClass,
        boolean ignoreExcludeLabel) {
    String node() {
        return self.node();
    }

    /** The family of the bind address, in which the gateway is asked. */
    Family family() {
        return listenOn.map(endpoint -> endpoint.address().family()).orElse(Family.IPV4);
    }

    /** A wildcard address means both families, as it does in Go. */
    Set<Family> families() {
        return listenOn.filter(endpoint -> endpoint.address().isUnspecified()).isPresent()
                ? Set.of(Family.values())
                : Set.of(family());
    }

    int port() {
        return listenOn.map(Endpoint::port).orElse(0);
    }
}
