package dev.foghorn.protocol.simulation;

import static dev.foghorn.protocol.simulation.Lan.OUTSIDE;
import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.micros;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.election.Outcome;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.protocol.layer2.Layer2Outputs;
import dev.foghorn.protocol.layer2.Layer2Speaker;
import dev.foghorn.protocol.liveness.Echo;
import dev.foghorn.protocol.liveness.Identity;
import dev.foghorn.protocol.liveness.PeerNews;
import dev.foghorn.protocol.liveness.ProxyAnswer;
import dev.foghorn.protocol.liveness.Rejection;
import dev.foghorn.protocol.neighbor.NeighborMessage;
import dev.foghorn.protocol.neighbor.NeighborMessage.Answer;
import dev.foghorn.protocol.neighbor.NeighborMessage.Question;
import dev.foghorn.protocol.simulation.Lan.Traffic;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.ObjLongConsumer;

/** One run of a speaker: the real {@link Layer2Speaker}, driven as the packet loop drives it. */
final class SpeakerProcess implements Layer2Outputs {
    /** What a turn of the loop takes. It also stops a machine that always asks to run again from freezing time. */
    private static final long TURN = micros(20);

    /** What a socket holds for a process that is not reading. */
    private static final int SOCKET_BUFFER = 500;

    final Layer2Speaker layer2;
    final Watches watches;
    final Map<Rejection, Integer> rejections = new EnumMap<>(Rejection.class);
    Set<IpAddress> listensFor = Set.of();
    long turns;

    private final Simulation world;
    private final Host host;
    private final Queue<ObjLongConsumer<Layer2Speaker>> inbox = new ArrayDeque<>();
    private long wakeAt = NEVER;
    private int pauses;
    private boolean ended;
    private List<Mac> answersToInspector;

    SpeakerProcess(Simulation world, Host host) {
        this.world = world;
        this.host = host;
        layer2 = new Layer2Speaker(
                new Identity(
                        host.name, host.pace, world.livenessOn, Instant.EPOCH.plusMillis(world.random.nextInt(1000))),
                host.key.getBytes(UTF_8),
                host.refreshInterval,
                this,
                world.random.split());
        watches = new Watches(world, host, this);
        tell((speaker, now) -> speaker.network(host.network(), now));
    }

    boolean isRunning() {
        return !ended && pauses == 0;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean isPaused() {
        return pauses > 0;
    }

    void end() {
        ended = true;
    }

    void pause(long duration) {
        pauses++;
        world.time.after(duration, () -> {
            pauses--;
            wakeAt = NEVER;
            wakeBy(world.time.now());
        });
    }

    void sayGoodbye() {
        for (int i = 0; i < 3; i++) {
            layer2.membership().sayGoodbye(world.time.now());
        }
    }

    void tell(ObjLongConsumer<Layer2Speaker> input) {
        inbox.add(input);
        wakeBy(world.time.now());
    }

    /** Like {@link #tell}, for what the kernel would drop if too much were waiting. */
    void deliver(ObjLongConsumer<Layer2Speaker> packet) {
        if (pauses == 0 || inbox.size() < SOCKET_BUFFER) {
            tell(packet);
        }
    }

    void receiveBeat(IpAddress from, byte[] packet) {
        deliver((speaker, now) -> Optional.ofNullable(speaker.membership().receive(from, ByteBuffer.wrap(packet), now))
                .ifPresent(why -> rejections.merge(why, 1, Integer::sum)));
    }

    /** What it would answer a client, with nothing sent on the LAN. */
    List<Mac> answersTo(Question question) {
        answersToInspector = new ArrayList<>();
        layer2.receive(Host.LINK, question, world.time.now());
        List<Mac> answers = answersToInspector;
        answersToInspector = null;
        return answers;
    }

    private void wakeBy(long at) {
        if (at < wakeAt && !ended) {
            wakeAt = at;
            world.time.at(at, () -> {
                if (wakeAt == at && isRunning()) {
                    turn();
                }
            });
        }
    }

    private void turn() {
        long now = world.time.now();
        turns++;
        while (!inbox.isEmpty()) {
            inbox.remove().accept(layer2, now);
        }
        long deadline = layer2.advance(now);
        watches.follow(layer2);
        wakeAt = NEVER;
        wakeBy(Math.max(inbox.isEmpty() ? deadline : now, now + TURN));
    }

    @Override
    public void sendBeat(IpAddress to, ByteBuffer packet) {
        byte[] bytes = new byte[packet.remaining()];
        packet.get(bytes);
        Host receiver = world.hostAt(to);
        world.sent(receiver, bytes);
        world.lan.send(host.name, receiver.name, Traffic.BEAT, () -> {
            if (receiver.speaker != null) {
                receiver.speaker.receiveBeat(host.address, bytes);
            }
        });
    }

    @Override
    public void sendProbe(IpAddress to, Echo echo) {
        world.packets++;
        Host target = to.equals(Simulation.GATEWAY) ? null : world.hostAt(to);
        String name = target == null ? OUTSIDE : target.name;
        world.lan.send(host.name, name, Traffic.PROBE, () -> {
            boolean stalled = target != null && (target.speaker == null || target.speaker.isPaused());
            if (!(stalled && world.bug == Bug.PROBES_NEED_THE_PROCESS)) {
                world.packets++;
                world.lan.send(
                        name,
                        host.name,
                        Traffic.PROBE,
                        () -> deliver((speaker, now) -> speaker.membership().echoed(echo, now)));
            }
        });
    }

    @Override
    public void sendFrame(int linkIndex, NeighborMessage message) {
        if (answersToInspector != null) {
            answersToInspector.add(((Answer) message).holder());
        } else {
            world.transmit(host, message);
        }
    }

    @Override
    public void checkProxy(String node, IpAddress at) {
        Host target = world.host(node);
        boolean reached = target == host || world.lan.connectsBothWays(host.name, node, Traffic.TCP);
        ProxyAnswer answer = reached && target.proxyRuns ? ProxyAnswer.HEALTHY : ProxyAnswer.NONE;
        world.time.after(
                micros(900), () -> tell((speaker, now) -> speaker.membership().proxyChecked(node, answer, now)));
    }

    @Override
    public void checkApiServer() {
        if (watches.reachesApi()) {
            world.time.after(
                    micros(5000),
                    () -> tell((speaker, now) -> speaker.membership().apiServerAnswered(now)));
        }
    }

    @Override
    public void listenFor(Map<Integer, Set<IpAddress>> addresses) {
        listensFor = addresses.getOrDefault(Host.LINK, Set.of());
    }

    @Override
    public void decided(SharingGroup group, Outcome outcome) {
        if (outcome instanceof Outcome.Mine) {
            world.note(host + " holds " + group.addresses() + ": " + outcome);
        }
        watches.decided(group, outcome);
    }

    @Override
    public void report(PeerNews news) {
        world.note(host + " " + news);
        world.news.add(news);
    }
}
