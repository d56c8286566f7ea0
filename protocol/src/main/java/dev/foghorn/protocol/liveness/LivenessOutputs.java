package dev.foghorn.protocol.liveness;

import dev.foghorn.core.address.IpAddress;
import java.nio.ByteBuffer;

/** What {@link Membership} asks of the world. None of these may block, or call back into it. */
public interface LivenessOutputs {
    /** The buffer is reused after the call. */
    void sendBeat(IpAddress to, ByteBuffer packet);

    void sendProbe(IpAddress to, Echo echo);

    /** Asks a node's Service proxy for its health. The result goes to {@link Membership#proxyChecked}. */
    void checkProxy(String node, IpAddress at);

    /** An answer goes to {@link Membership#apiServerAnswered}. */
    void checkApiServer();

    void report(PeerNews news);
}
