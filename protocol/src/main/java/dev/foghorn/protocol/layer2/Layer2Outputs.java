package dev.foghorn.protocol.layer2;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.election.Outcome;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.protocol.liveness.LivenessOutputs;
import dev.foghorn.protocol.neighbor.NeighborMessage;
import java.util.Map;
import java.util.Set;

/** What a {@link Layer2Speaker} asks of the world. None of these may block, or call back into it. */
public interface Layer2Outputs extends LivenessOutputs {
    void sendFrame(int linkIndex, NeighborMessage message);

    /** All the IPv6 addresses whose solicitations must reach us, by link. */
    void listenFor(Map<Integer, Set<IpAddress>> addresses);

    /** Called for a group that is new, and whenever its outcome changes. */
    void decided(SharingGroup group, Outcome outcome);
}
