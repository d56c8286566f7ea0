package dev.foghorn.app.speaker;

import dev.foghorn.core.address.Family;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.protocol.liveness.Identity;
import java.nio.file.Path;
import java.util.Optional;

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

    /** The family in which speakers reach each other. */
    Family family() {
        return listenOn.map(endpoint -> endpoint.address().family()).orElse(Family.IPV4);
    }

    int port() {
        return listenOn.map(Endpoint::port).orElse(0);
    }
}
