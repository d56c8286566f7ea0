package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.millis;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.election.Candidate;
import dev.foghorn.core.election.Interfaces;
import dev.foghorn.core.election.Member;
import dev.foghorn.core.election.Outcome;
import dev.foghorn.core.election.PlanChange;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.link.HostLink.Trait;
import dev.foghorn.core.link.HostNetwork;
import dev.foghorn.core.link.LinkAddress;
import dev.foghorn.protocol.liveness.Echo;
import dev.foghorn.protocol.liveness.Identity;
import dev.foghorn.protocol.liveness.Pace;
import dev.foghorn.protocol.liveness.PeerNews;
import dev.foghorn.protocol.neighbor.NeighborCodec;
import dev.foghorn.protocol.neighbor.NeighborMessage;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Plays a failover among three speakers in memory. The JVM links code when it first runs, which would add some 10 ms to
 * a speaker's first takeover, and most speakers only ever have a first.
 */
public final class Rehearsal {
    private static final List<String> NODES = List.of("a", "b", "c");
    private static final long STEP = millis(5);
    private static final int STEPS_PER_ACT = 30;
    private static final int LINK = 1;

    private final List<Actor> alive = new ArrayList<>();
    private final Queue<Runnable> inFlight = new ArrayDeque<>();
    private final List<Outcome> outcomes = new ArrayList<>();
    private long now;

    private Rehearsal() {}

    /** Returns what the speakers decided, in order. */
    public static List<Outcome> play() {
        var rehearsal = new Rehearsal();
        NODES.forEach(node -> rehearsal.alive.add(rehearsal.new Actor(node)));
        rehearsal.act();
        rehearsal.alive.removeIf(actor -> actor.holds);
        rehearsal.act();
        return rehearsal.outcomes;
    }

    private void act() {
        for (int step = 0; step < STEPS_PER_ACT; step++, now += STEP) {
            for (int waiting = inFlight.size(); waiting > 0; waiting--) {
                inFlight.remove().run();
            }
            alive.forEach(actor -> actor.speaker.advance(now));
        }
    }

    private static IpAddress addressOf(String node) {
        return IpAddress.of("192.0.2." + (NODES.indexOf(node) + 1));
    }

    private final class Actor implements Layer2Outputs {
        final IpAddress address;
        final Layer2Speaker speaker;
        boolean holds;

        Actor(String node) {
            address = addressOf(node);
            speaker = new Layer2Speaker(
                    new Identity(node, Pace.DEFAULT, true, Instant.EPOCH),
                    new byte[0],
                    0,
                    this,
                    new SplittableRandom(address.low()));
            var addresses = List.of(new LinkAddress(address, 24), LinkAddress.of("fe80::" + node + "/64"));
            var link = new HostLink(
                    LINK, "eth0", new Mac(address.low()), Set.of(Trait.RUNNING, Trait.BROADCAST), addresses);
            speaker.network(new HostNetwork(List.of(link), Optional.empty()), now);
            speaker.roster(
                    NODES.stream()
                            .map(each ->
                                    new Member(each, Optional.of(addressOf(each)), true, true, false, false, List.of()))
                            .toList(),
                    now);
            Map<String, Candidate> candidates =
                    NODES.stream().collect(Collectors.toMap(each -> each, _ -> new Candidate(0, 0, Interfaces.ALL)));
            var group = new SharingGroup(
                    List.of(IpAddress.of("192.0.2.9"), IpAddress.of("2001:db8::9")),
                    "192.0.2.9",
                    List.of(),
                    candidates);
            speaker.plan(new PlanChange(List.of(), List.of(group), Set.of()), now);
        }

        private void send(IpAddress to, Consumer<Actor> arrival) {
            inFlight.add(() ->
                    alive.stream().filter(actor -> actor.address.equals(to)).forEach(arrival));
        }

        @Override
        public void sendBeat(IpAddress to, ByteBuffer packet) {
            ByteBuffer copy =
                    ByteBuffer.allocate(packet.remaining()).put(packet).flip();
            send(to, receiver -> receiver.speaker.membership().receive(address, copy, now));
        }

        @Override
        public void sendProbe(IpAddress to, Echo echo) {
            echo.asRequest(Family.IPV4, ByteBuffer.allocate(64));
            send(to, _ -> speaker.membership().echoed(echo, now));
        }

        @Override
        public void sendFrame(int linkIndex, NeighborMessage message) {
            NeighborMessage heard = NeighborCodec.decode(NeighborCodec.encode(message, ByteBuffer.allocate(128)));
            if (heard != null) {
                alive.forEach(other -> send(other.address, receiver -> receiver.speaker.receive(LINK, heard, now)));
            }
        }

        @Override
        public void decided(SharingGroup group, Outcome outcome) {
            holds = outcome instanceof Outcome.Mine;
            outcomes.add(outcome);
        }

        @Override
        public void checkProxy(String node, IpAddress at) {}

        @Override
        public void checkApiServer() {}

        @Override
        public void listenFor(Map<Integer, Set<IpAddress>> addresses) {}

        @Override
        public void report(PeerNews news) {}
    }
}
