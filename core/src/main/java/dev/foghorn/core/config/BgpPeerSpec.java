package dev.foghorn.core.config;

import dev.foghorn.core.bgp.Password;
import dev.foghorn.core.cluster.Selector;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A BGPPeer as it was written. A field that was left out is empty or zero. */
public record BgpPeerSpec(
        Metadata metadata,
        Map<String, String> annotations,
        List<Selector> nodeSelectors,
        Numbers numbers,
        Addressing addressing,
        Timers timers,
        Password password,
        String passwordSecret,
        String bfdProfile,
        Set<Switch> switches)
        implements ConfigObject {

    public record Numbers(long myAsn, long localAsn, long peerAsn, String dynamicAsn, String routerId) {}

    public record Addressing(String peerAddress, String link, int port, String sourceAddress, String vrf) {}

    /** In Go's notation. */
    public record Timers(String hold, String keepalive, String connect) {}

    public enum Switch {
        GRACEFUL_RESTART,
        MULTIHOP,
        DUAL_STACK,
        DISABLE_MP
    }
}
