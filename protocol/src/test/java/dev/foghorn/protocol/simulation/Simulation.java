package dev.foghorn.protocol.simulation;

import static dev.foghorn.protocol.simulation.Lan.OUTSIDE;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.election.ElectionHash;
import dev.foghorn.protocol.liveness.PeerNews;
import dev.foghorn.protocol.neighbor.NeighborMessage;
import dev.foghorn.protocol.neighbor.NeighborMessage.Announcement;
import dev.foghorn.protocol.neighbor.NeighborMessage.Answer;
import dev.foghorn.protocol.neighbor.NeighborMessage.Question;
import dev.foghorn.protocol.neighbor.NeighborMessage.Station;
import dev.foghorn.protocol.simulation.Lan.Traffic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/** A cluster in memory. Its only source of chance is the seed, so any run can be replayed. */
final class Simulation {
    static final IpAddress GATEWAY = IpAddress.of("10.1.63.254");
    private static final Mac CLIENT = Mac.of("02:00:00:ff:00:01");

    record Heard(long at, IpAddress address, Host host) {}

    final Timeline time = new Timeline();
    final SplittableRandom random;
    final Lan lan;
    final List<Host> hosts = new ArrayList<>();
    final FakeApi api = new FakeApi(this::apiChanged);
    final List<PeerNews> news = new ArrayList<>();
    final List<String> trace = new ArrayList<>();

    /** Every announcement that reached the clients. */
    final List<Heard> announcements = new ArrayList<>();

    Bug bug = Bug.NONE;
    boolean hasGateway;
    boolean livenessOn = true;
    boolean networkAnswersForTheDead;
    boolean tracing = true;
    BiConsumer<Host, byte[]> wiretap = (_, _) -> {};
    long packets;
    long frames;

    private final Map<String, Host> byName = new HashMap<>();
    private final Map<IpAddress, Host> byAddress = new HashMap<>();
    private final Map<IpAddress, Host> clientCache = new HashMap<>();
    private int exposed;

    Simulation(long seed, int nodes) {
        random = new SplittableRandom(seed);
        lan = new Lan(time, random);
        lan.block((from, to, _) -> !isOnline(from) || !isOnline(to));
        while (hosts.size() < nodes) {
            addHost();
        }
    }

    Host addHost() {
        var host = new Host(this, hosts.size() + 1);
        hosts.add(host);
        byName.put(host.name, host);
        byAddress.put(host.address, host);
        return host;
    }

    Host host(String name) {
        return byName.get(name);
    }

    Host hostAt(IpAddress address) {
        return byAddress.get(address);
    }

    private boolean isOnline(String name) {
        Host host = byName.get(name);
        return host == null || (host.powered && host.carrier);
    }

    /** Starts every speaker, and lets them settle. */
    Simulation boot() {
        hosts.forEach(Host::start);
        return run(seconds(10));
    }

    Simulation run(long duration) {
        time.run(duration);
        return this;
    }

    /** Creates a Service with an endpoint outside the cluster, and returns its first address. */
    IpAddress expose(Family... families) {
        exposed++;
        var addresses = new ArrayList<IpAddress>();
        for (Family family : families) {
            IpAddress base = IpAddress.of(family == Family.IPV4 ? "10.1.64.0" : "2001:db8::");
            addresses.add(new IpAddress(family, base.high(), base.low() + exposed));
        }
        api.expose("s" + exposed, TrafficPolicy.CLUSTER, addresses);
        api.runPods("s" + exposed, List.of(""));
        return addresses.getFirst();
    }

    /** The hosts in MetalLB's order for the address. */
    List<Host> ranking(IpAddress address) {
        return hosts.stream()
                .sorted(Comparator.comparingLong(host -> ElectionHash.of(host.name, address.toString())))
                .toList();
    }

    /** The host that each answer to a client's question would name. */
    List<Host> answers(IpAddress address) {
        IpAddress asker = IpAddress.of(address.family() == Family.IPV4 ? "10.1.63.1" : "fe80::c");
        var question = new Question(new Station(CLIENT, asker), address);
        return hosts.stream()
                .filter(host -> host.speaker != null
                        && host.speaker.isRunning()
                        && lan.connectsBothWays(host.name, OUTSIDE, Traffic.FRAME))
                .flatMap(host -> host.speaker.answersTo(question).stream())
                .map(this::owner)
                .toList();
    }

    /** Where clients send the address's traffic, going by the last announcement that they heard; null if none. */
    Host clientsUse(IpAddress address) {
        return clientCache.get(address);
    }

    void note(String line) {
        if (tracing) {
            trace.add("%9.4f %s".formatted(time.now() / 1e9, line));
        }
    }

    void sent(Host to, byte[] beat) {
        packets++;
        wiretap.accept(to, beat);
    }

    void transmit(Host from, NeighborMessage message) {
        frames++;
        for (Host to : hosts) {
            if (to != from
                    && (!(message instanceof Answer answer)
                            || answer.asker().mac().equals(to.mac))) {
                lan.send(from.name, to.name, Traffic.FRAME, () -> receive(to, message));
            }
        }
        if (message instanceof Announcement) {
            lan.send(from.name, OUTSIDE, Traffic.FRAME, () -> {
                announcements.add(new Heard(time.now(), message.address(), from));
                if (clientCache.put(message.address(), from) != from) {
                    note("clients follow " + message.address() + " to " + from);
                }
            });
        }
        Host last = clientCache.get(message.address());
        if (networkAnswersForTheDead && last != null && message instanceof Question question) {
            lan.send(
                    OUTSIDE,
                    from.name,
                    Traffic.FRAME,
                    () -> receive(from, question.answer(new Station(last.mac, question.address()), last.mac)));
        }
    }

    private void receive(Host host, NeighborMessage message) {
        if (message instanceof Question question && question.address().equals(host.address)) {
            transmit(host, question.answer(new Station(host.mac, host.address), host.mac));
        } else if (host.speaker != null) {
            host.speaker.deliver((speaker, now) -> speaker.receive(Host.LINK, message, now));
        }
    }

    private Host owner(Mac mac) {
        return hosts.get((int) (mac.bits() & 0xFFFF) - 1);
    }

    private void apiChanged() {
        for (Host host : hosts) {
            if (host.speaker != null) {
                host.speaker.watches.apiChanged();
            }
        }
    }
}
