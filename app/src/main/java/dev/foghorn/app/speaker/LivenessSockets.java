package dev.foghorn.app.speaker;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.linux.DatagramSocket;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.linux.SystemCallException;
import java.util.EnumMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sockets over which speakers watch each other, in one family. */
record LivenessSockets(DatagramSocket probes, DatagramSocket beats) {
    private static final Logger LOG = LoggerFactory.getLogger(LivenessSockets.class);

    /** None if liveness is off. */
    static Map<Family, LivenessSockets> open(SpeakerSettings settings) throws SystemCallException {
        var sockets = new EnumMap<Family, LivenessSockets>(Family.class);
        if (settings.listenOn().isPresent()) {
            sockets.put(settings.family(), open(settings.listenOn().get()));
            for (Family family : settings.families()) {
                try {
                    if (family != settings.family()) {
                        sockets.put(family, open(new Endpoint(IpAddress.unspecified(family), settings.port())));
                    }
                } catch (SystemCallException refused) {
                    LOG.info("Not listening over {}: {}", family, refused.getMessage());
                }
            }
        }
        return sockets;
    }

    private static LivenessSockets open(Endpoint local) throws SystemCallException {
        return new LivenessSockets(DatagramSocket.echo(local.address().family()), DatagramSocket.udp(local));
    }
}
