package dev.foghorn.protocol.simulation;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.link.HostLink.Trait;
import dev.foghorn.core.link.HostNetwork;
import dev.foghorn.core.link.LinkAddress;
import dev.foghorn.protocol.liveness.Pace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A node, and what can happen to it. */
final class Host {
    static final int LINK = 2;

    final String name;
    final IpAddress address;
    final Mac mac;
    private final Simulation world;
    private final Map<String, String> labels = new HashMap<>();
    private final Map<String, String> annotations = new HashMap<>();
    private boolean ready = true;

    Pace pace = Pace.DEFAULT;
    String key = "the usual key";
    long refreshInterval;
    boolean powered = true;
    boolean proxyRuns = true;
    boolean carrier = true;

    /** Null while no speaker runs. */
    SpeakerProcess speaker;

    Host(Simulation world, int number) {
        this.world = world;
        name = "n" + number;
        address = new IpAddress(Family.IPV4, 0, IpAddress.of("10.1.0.0").low() + number);
        mac = new Mac(0x0200_0000_0000L + number);
        register();
    }

    private void register() {
        world.api.nodes.put(
                name,
                new Node(
                        name,
                        "uid-" + name,
                        Map.copyOf(labels),
                        Map.copyOf(annotations),
                        ready,
                        false,
                        List.of(address),
                        List.of()));
    }

    void label(String key, String value) {
        labels.put(key, value);
        register();
    }

    void annotate(String key, String value) {
        annotations.put(key, value);
        register();
    }

    void setReady(boolean next) {
        ready = next;
        register();
    }

    HostNetwork network() {
        var linkLocal = new LinkAddress(new IpAddress(Family.IPV6, 0xFE80L << 48, mac.bits()), 64);
        Set<Trait> traits = carrier ? Set.of(Trait.BROADCAST, Trait.RUNNING) : Set.of(Trait.BROADCAST);
        var link = new HostLink(LINK, "eth0", mac, traits, List.of(new LinkAddress(address, 16), linkLocal));
        return new HostNetwork(List.of(link), Optional.of(Simulation.GATEWAY).filter(_ -> world.hasGateway));
    }

    void setCarrier(boolean next) {
        carrier = next;
        if (speaker != null) {
            speaker.tell((layer2, now) -> layer2.network(network(), now));
        }
    }

    void start() {
        if (speaker == null && powered) {
            speaker = new SpeakerProcess(world, this);
        }
    }

    void crash() {
        if (speaker != null) {
            speaker.end();
        }
        speaker = null;
    }

    void stop() {
        if (speaker != null && !speaker.isPaused()) {
            speaker.sayGoodbye();
        }
        crash();
    }

    void powerOff() {
        crash();
        powered = false;
    }

    void powerOn() {
        powered = true;
        start();
    }

    /** Drops everything to and from this host, until the result is run. */
    Runnable cut() {
        return world.lan.block((from, to, _) -> from.equals(name) || to.equals(name));
    }

    @Override
    public String toString() {
        return name;
    }
}
