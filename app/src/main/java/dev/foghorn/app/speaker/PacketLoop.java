package dev.foghorn.app.speaker;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.election.Outcome;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.core.link.HostNetwork;
import dev.foghorn.core.link.Link;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.linux.DatagramSocket;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.linux.EventLoop;
import dev.foghorn.linux.PacketSocket;
import dev.foghorn.linux.SystemCallException;
import dev.foghorn.protocol.layer2.Layer2Outputs;
import dev.foghorn.protocol.layer2.Layer2Speaker;
import dev.foghorn.protocol.layer2.Rehearsal;
import dev.foghorn.protocol.liveness.Echo;
import dev.foghorn.protocol.liveness.Membership;
import dev.foghorn.protocol.liveness.PeerNews;
import dev.foghorn.protocol.liveness.ProxyAnswer;
import dev.foghorn.protocol.liveness.Rejection;
import dev.foghorn.protocol.neighbor.NeighborCodec;
import dev.foghorn.protocol.neighbor.NeighborMessage;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Connects the {@link Layer2Speaker} to sockets and a clock, on a thread of its own. */
final class PacketLoop {
    /** What one socket may have of a turn. A flood on it then delays a beat by a fraction of a millisecond. */
    private static final int BATCH = 64;

    private static final int LARGEST_FRAME = 1514;
    private static final int GOODBYES = 3;
    private static final Duration API_PATIENCE = Duration.ofSeconds(1);

    /** Hears from the loop, on the loop's thread, and so must not wait. */
    interface Listener {
        void decided(List<Decision> decisions);

        void attendance(Attendance attendance);

        void links(List<Link> links);

        void news(PeerNews news);
    }

    record Decision(SharingGroup group, Outcome outcome) {}

    private final EventLoop loop = new EventLoop();
    private final SpeakerSettings settings;
    private final ApiServer api;
    private final LinkKeeper linkKeeper;
    private final Rejections rejections;
    private final Layer2Speaker speaker;
    private final Membership membership;
    private final Map<Family, LivenessSockets> liveness;
    private final ByteBuffer incoming = ByteBuffer.allocateDirect(Membership.LARGEST_PACKET);
    private final ByteBuffer outgoing = ByteBuffer.allocateDirect(Membership.LARGEST_PACKET);
    private final ByteBuffer frame = ByteBuffer.allocateDirect(LARGEST_FRAME);
    private final List<Decision> decisions = new ArrayList<>();

    private Map<Integer, LinkSockets> sockets = Map.of();
    private @Nullable Attendance attendance;
    private List<Link> links = List.of();
    private final List<PeerNews> news = new ArrayList<>();
    private boolean leaving;
    private volatile boolean ready;

    PacketLoop(SpeakerSettings settings, byte[] key, ApiServer api, LinkKeeper linkKeeper, Rejections rejections)
            throws SystemCallException {
        this.settings = settings;
        this.api = api;
        this.linkKeeper = linkKeeper;
        this.rejections = rejections;
        // Nonces need only never repeat, and a secure generator may block.
        var random = new SplittableRandom(new SecureRandom().nextLong());
        speaker = new Layer2Speaker(settings.self(), key, settings.refreshInterval(), new Outputs(), random);
        membership = speaker.membership();
        liveness = LivenessSockets.open(settings);
    }

    void start(Listener listener) {
        for (LivenessSockets each : liveness.values()) {
            loop.watch(each.beats(), () -> readBeats(each.beats()));
            loop.watch(each.probes(), () -> readEchoes(each.probes()));
        }
        // The first plan is some tenths of a second away, so there is time.
        loop.execute(Rehearsal::play);
        loop.runOnOwnThread("packets", now -> advance(listener, now));
    }

    boolean isReady() {
        return ready;
    }

    /** Runs the action on the loop, with the time. */
    void tell(ObjLongConsumer<Layer2Speaker> action) {
        loop.execute(() -> action.accept(speaker, loop.now()));
    }

    void use(HostNetwork network, Map<Integer, LinkSockets> next) {
        tell((_, now) -> {
            sockets.forEach((index, old) -> {
                if (!old.equals(next.get(index))) {
                    loop.forget(old.arp());
                    loop.forget(old.ndp());
                    linkKeeper.close(old);
                }
            });
            next.forEach((index, link) -> List.of(link.arp(), link.ndp())
                    .forEach(socket -> loop.watch(socket, () -> readFrames(index, socket))));
            sockets = next;
            speaker.network(network, now);
        });
    }

    /** Tells the other speakers to stand in, and falls silent. */
    void sayGoodbye(Duration patience) throws InterruptedException {
        var said = new CountDownLatch(1);
        tell((_, now) -> {
            for (int i = 0; i < GOODBYES; i++) {
                membership.sayGoodbye(now);
            }
            leaving = true;
            loop.stop();
            said.countDown();
        });
        var _ = said.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    private long advance(Listener listener, long now) {
        if (leaving) {
            return now;
        }
        long deadline = speaker.advance(now);
        if (!decisions.isEmpty()) {
            listener.decided(List.copyOf(decisions));
            decisions.clear();
        }
        if (!speaker.attendance().equals(attendance)) {
            attendance = speaker.attendance();
            listener.attendance(attendance);
        }
        if (!membership.condition().links().equals(links)) {
            links = membership.condition().links();
            listener.links(links);
        }
        ready = speaker.isReady();
        news.forEach(listener::news);
        news.clear();
        return deadline;
    }

    private void readBeats(DatagramSocket socket) {
        Endpoint from;
        // Every watcher and every page of claims comes through here, so it gets more than its share.
        for (int read = 0; read < 8 * BATCH && (from = socket.receive(incoming)) != null; read++) {
            Rejection rejection = membership.receive(from.address(), incoming, loop.now());
            if (rejection != null) {
                rejections.count(rejection, from.address());
            }
        }
    }

    private void readEchoes(DatagramSocket socket) {
        for (int read = 0; read < 8 * BATCH && socket.receive(incoming) != null; read++) {
            Echo echo = Echo.fromReply(incoming);
            if (echo != null) {
                membership.echoed(echo, loop.now());
            }
        }
    }

    private void readFrames(int link, PacketSocket socket) {
        for (int read = 0; read < BATCH && socket.receive(frame); read++) {
            NeighborMessage message = NeighborCodec.decode(frame);
            if (message != null) {
                speaker.receive(link, message, loop.now());
            }
        }
    }

    /** A packet that the kernel will not take is lost like any other, and the protocols allow for that. */
    private final class Outputs implements Layer2Outputs {
        @Override
        public void sendFrame(int linkIndex, NeighborMessage message) {
            LinkSockets link = sockets.get(linkIndex);
            if (link != null) {
                link.of(message.address().family()).send(NeighborCodec.encode(message, outgoing));
            }
        }

        @Override
        public void sendBeat(IpAddress to, ByteBuffer packet) {
            LivenessSockets over = liveness.get(to.family());
            if (over != null) {
                over.beats().send(outgoing.clear().put(packet).flip(), new Endpoint(to, settings.port()));
            }
        }

        @Override
        public void sendProbe(IpAddress to, Echo echo) {
            LivenessSockets over = liveness.get(to.family());
            if (over != null) {
                over.probes().send(echo.asRequest(to.family(), outgoing), new Endpoint(to, 0));
            }
        }

        @Override
        public void checkProxy(String node, IpAddress at) {
            Thread.startVirtualThread(() -> {
                ProxyAnswer answer = ProxyCheck.of(at);
                tell((_, now) -> membership.proxyChecked(node, answer, now));
            });
        }

        @Override
        public void checkApiServer() {
            Thread.startVirtualThread(() -> {
                if (api.answersWithin(API_PATIENCE)) {
                    tell((_, now) -> membership.apiServerAnswered(now));
                }
            });
        }

        @Override
        public void listenFor(Map<Integer, Set<IpAddress>> addresses) {
            linkKeeper.listenFor(addresses);
        }

        @Override
        public void decided(SharingGroup group, Outcome outcome) {
            decisions.add(new Decision(group, outcome));
        }

        @Override
        public void report(PeerNews item) {
            news.add(item);
        }
    }
}
