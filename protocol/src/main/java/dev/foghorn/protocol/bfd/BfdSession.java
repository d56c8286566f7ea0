package dev.foghorn.protocol.bfd;

import static dev.foghorn.protocol.bfd.BfdState.ADMIN_DOWN;
import static dev.foghorn.protocol.bfd.BfdState.DOWN;
import static dev.foghorn.protocol.bfd.BfdState.INIT;
import static dev.foghorn.protocol.bfd.BfdState.UP;
import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;

import dev.foghorn.protocol.bfd.BfdPacket.Handshake;
import dev.foghorn.protocol.time.Nanos;
import java.util.random.RandomGenerator;

/** One end of a session (RFC 5880 §6.8). */
public final class BfdSession {
    public static final int NO_DIAGNOSTIC = 0;
    public static final int DETECTION_TIME_EXPIRED = 1;
    public static final int ECHO_FAILED = 2;
    public static final int NEIGHBOR_SIGNALLED_DOWN = 3;
    public static final int ADMINISTRATIVELY_DOWN = 7;

    // §6.8.3: a session that is not up costs next to nothing.
    private static final long SLOWEST_WHILE_NOT_UP = Nanos.seconds(1);

    private final int discriminator;
    private final RandomGenerator random;

    private BfdState state = DOWN;
    private int diagnostic = NO_DIAGNOSTIC;
    private BfdTimers wanted;
    private BfdTimers advertised;
    private BfdTimers acknowledged;
    private boolean polling;
    private boolean pollSent;
    private boolean owesFinal;
    private boolean hasNews = true;
    private long lastSent = LONG_AGO;
    private double jitter = 1;

    private BfdState remoteState = DOWN;
    private int remoteDiscriminator;
    private boolean remoteDemand;
    private BfdTimers remote = new BfdTimers(0, 1, 0, 0);
    private long lastReceived = NEVER;

    public BfdSession(int discriminator, BfdTimers timers, RandomGenerator random) {
        this.discriminator = discriminator;
        this.random = random;
        wanted = timers;
        advertised = slowed(timers);
        acknowledged = advertised;
    }

    public BfdState state() {
        return state;
    }

    /** Whether the other end has been heard within the detection time. */
    public boolean knowsRemote() {
        return remoteDiscriminator != 0;
    }

    /** Whether the packet comes from the session that we last heard, and not from one that has replaced it. */
    public boolean continues(BfdPacket packet) {
        return packet.myDiscriminator() == remoteDiscriminator;
    }

    public BfdTimers remoteTimers() {
        return remote;
    }

    public void configure(BfdTimers timers) {
        wanted = timers;
        renegotiate();
    }

    /** §6.8.6, from the point where the packet is known to be well formed. */
    public void receive(BfdPacket packet, long now) {
        if (packet.yourDiscriminator() != 0 && packet.yourDiscriminator() != discriminator) {
            return;
        }
        remoteDiscriminator = packet.myDiscriminator();
        remoteState = packet.state();
        remoteDemand = packet.demand();
        remote = packet.timers();
        lastReceived = now;
        if (pollSent && packet.handshake() == Handshake.FINAL) {
            polling = pollSent = false;
            acknowledged = advertised;
            renegotiate();
        }
        if (state == ADMIN_DOWN) {
            return;
        }
        owesFinal |= packet.handshake() == Handshake.POLL;
        if (remoteState == ADMIN_DOWN || (remoteState == DOWN && state == UP)) {
            fail(NEIGHBOR_SIGNALLED_DOWN);
        } else if (state == DOWN && remoteState == DOWN) {
            enter(INIT, diagnostic);
        } else if ((state == DOWN && remoteState == INIT) || (state == INIT && remoteState != DOWN)) {
            enter(UP, NO_DIAGNOSTIC);
        }
    }

    /** §6.8.4. Call it before asking whether a packet is due. */
    public void expire(long now) {
        if (now >= expiry()) {
            lastReceived = NEVER;
            remoteDiscriminator = 0;
            fail(DETECTION_TIME_EXPIRED);
        }
    }

    /** Takes the session down for a reason found outside it (§6.8.10). It may come up again by itself. */
    public void fail(int reason) {
        if (state == INIT || state == UP) {
            enter(DOWN, reason);
        }
    }

    /** §6.8.16: tells the other end that the silence to come is meant. */
    public void shutDown() {
        enter(ADMIN_DOWN, ADMINISTRATIVELY_DOWN);
    }

    /** When the other end will have been silent for too long. */
    public long expiry() {
        // §6.8.3: it may go on at the old, slower rate until it has acknowledged a faster one.
        long interval = Math.max(Math.max(advertised.receive(), acknowledged.receive()), remote.transmit());
        return lastReceived + remote.multiplier() * interval;
    }

    /** When {@link #transmit} is next due: at once if there is news, otherwise after a jittered interval (§6.8.7). */
    public long transmitAt() {
        return transmitAfter(jitter);
    }

    /** The same without jitter. A caller that waits between the two can serve several sessions in one waking. */
    public long transmitBy() {
        return transmitAfter(1);
    }

    private long transmitAfter(double shareOfInterval) {
        if (hasNews || owesFinal) {
            return LONG_AGO;
        }
        if (remote.receive() == 0 || (remoteDemand && state == UP && remoteState == UP && !polling)) {
            return NEVER;
        }
        // §6.8.3: we may slow down only once the other end has lengthened its detection time to match.
        long interval = Math.max(Math.min(advertised.transmit(), acknowledged.transmit()), remote.receive());
        return lastSent + (long) (interval * shareOfInterval);
    }

    /** The packet to send now. */
    public BfdPacket transmit(long now) {
        Handshake handshake = owesFinal ? Handshake.FINAL : polling ? Handshake.POLL : Handshake.NONE;
        pollSent |= handshake == Handshake.POLL;
        owesFinal = hasNews = false;
        lastSent = now;
        jitter = random.nextDouble(0.75, advertised.multiplier() == 1 ? 0.9 : 1);
        return new BfdPacket(state, diagnostic, handshake, false, discriminator, remoteDiscriminator, advertised);
    }

    private void enter(BfdState next, int reason) {
        state = next;
        diagnostic = reason;
        hasNews = true;
        renegotiate();
    }

    /** §6.8.3: while up, timers change by a Poll Sequence, and only one runs at a time. */
    private void renegotiate() {
        if (state != UP) {
            polling = pollSent = false;
            advertised = acknowledged = slowed(wanted);
        } else if (!polling && !advertised.equals(wanted)) {
            advertised = wanted;
            polling = hasNews = true;
        }
    }

    private static BfdTimers slowed(BfdTimers timers) {
        return timers.withTransmit(Math.max(timers.transmit(), SLOWEST_WHILE_NOT_UP));
    }
}
