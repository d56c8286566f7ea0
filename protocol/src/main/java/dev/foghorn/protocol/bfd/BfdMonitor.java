package dev.foghorn.protocol.bfd;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.protocol.time.Nanos.NEVER;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.bgp.BfdSettings;
import dev.foghorn.protocol.time.Nanos;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Guards the path to one router: a session with the rules of RFC 5881 or 5883, a profile, and the Echo function. */
public final class BfdMonitor {
    public static final int SINGLE_HOP_PORT = 3784;
    public static final int MULTIHOP_PORT = 4784;

    // RFC 5881 §5: nothing from beyond the link can arrive with this.
    private static final int FROM_THIS_LINK = 255;
    // RFC 5880 §6.8.3: while echoes do the detecting, control packets need not be fast.
    private static final long RECEIVE_BESIDE_ECHO = Nanos.seconds(1);

    /** Where packets and bad news go. */
    public interface Outputs {
        /** The next packet is due within that many nanoseconds, which may be close to {@link Nanos#NEVER}. */
        void send(BfdPacket packet, long nextWithin);

        /** Returns false if no echo can be sent on this path, or not yet. */
        boolean sendEcho(long token);

        void pathFailed(String why);
    }

    private final boolean multihop;
    private final Outputs outputs;
    private final BfdSession session;
    private final EchoFunction echo;
    private final boolean mayEcho;
    private BfdSettings settings;

    public BfdMonitor(BfdSettings settings, Family family, boolean multihop, Outputs outputs, RandomGenerator random) {
        this.settings = settings;
        this.multihop = multihop;
        this.outputs = outputs;
        mayEcho = !multihop && family == IPV4;
        echo = new EchoFunction(random);
        session = new BfdSession(random.nextInt() | 1, timers(false), random);
    }

    /** New timers take effect by a Poll Sequence, with the session up throughout. */
    public void configure(BfdSettings edited) {
        settings = edited;
    }

    public BfdState state() {
        return session.state();
    }

    public boolean wantsEcho() {
        return mayEcho && settings.echoInterval() != 0;
    }

    /** Why echo was asked for and is not guarding the path. */
    public Optional<String> echoTrouble() {
        if (!wantsEcho() || state() != BfdState.UP) {
            return Optional.empty();
        }
        if (session.remoteTimers().echoReceive() == 0) {
            return Optional.of("the peer does not offer BFD echo, so BFD runs without it");
        }
        return Optional.of("no BFD echo has ever come back, so BFD runs without it")
                .filter(_ -> echo.hasNeverWorked(settings.multiplier()));
    }

    public void receive(ByteBuffer datagram, int ttl, long now) {
        BfdPacket packet = ttl >= (multihop ? settings.minimumTtl() : FROM_THIS_LINK) ? BfdPacket.read(datagram) : null;
        if (packet != null) {
            // RFC 5882 §3.2: a peer that switches BFD off says nothing about the path. Nor does one that starts a
            // new session in place of the old, as FRR does once BGP has told it the local address.
            boolean aboutThePath = packet.state() != BfdState.ADMIN_DOWN && session.continues(packet);
            watching(() -> session.receive(packet, now), aboutThePath ? "the peer reports that BFD is down" : null);
        }
    }

    public void echoReturned(long token) {
        echo.returned(token);
    }

    /** Tells the router that the silence to come is meant, so that it keeps the BGP session or its routes. */
    public void shutDown(long now) {
        session.shutDown();
        transmit(now);
    }

    /** Does what is due, and returns when to be called next. */
    public long advance(long now) {
        watching(() -> session.expire(now), "BFD packets from the peer stopped arriving");
        long echoAt = advanceEcho(now);
        session.configure(timers(echoAt != NEVER && echo.hasWorked()));
        transmit(now);
        return Math.min(Math.min(mayTransmit() ? session.transmitAt() : NEVER, session.expiry()), echoAt);
    }

    private long advanceEcho(long now) {
        long theirLeast = session.remoteTimers().echoReceive();
        if (!wantsEcho() || state() != BfdState.UP || theirLeast == 0) {
            echo.pause();
            return NEVER;
        }
        if (echo.hasFailed(settings.multiplier(), now)) {
            watching(() -> session.fail(BfdSession.ECHO_FAILED), "BFD echo packets stopped coming back");
            echo.pause();
            return NEVER;
        }
        return echo.advance(Math.max(Nanos.millis(settings.echoInterval()), theirLeast), outputs::sendEcho, now);
    }

    private void transmit(long now) {
        while (mayTransmit() && now >= session.transmitAt()) {
            BfdPacket packet = session.transmit(now);
            outputs.send(packet, session.transmitBy() - now);
        }
    }

    /** RFC 5880 §6.8.7: the passive end is silent until it has been spoken to. */
    private boolean mayTransmit() {
        return !settings.passive() || session.knowsRemote();
    }

    private void watching(Runnable event, @Nullable String ifItFails) {
        boolean wasUp = state() == BfdState.UP;
        event.run();
        if (wasUp && state() != BfdState.UP && ifItFails != null) {
            outputs.pathFailed(ifItFails);
        }
    }

    private BfdTimers timers(boolean echoing) {
        return new BfdTimers(
                Nanos.millis(settings.transmitInterval()),
                Math.max(Nanos.millis(settings.receiveInterval()), echoing ? RECEIVE_BESIDE_ECHO : 0),
                mayEcho ? Nanos.millis(settings.echoInterval()) : 0,
                settings.multiplier());
    }
}
