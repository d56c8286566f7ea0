package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.bgp.SessionReport.Agreed;
import dev.foghorn.core.bgp.SessionSettings;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.protocol.bgp.BgpMessage.Keepalive;
import dev.foghorn.protocol.bgp.BgpMessage.Open;
import dev.foghorn.protocol.bgp.BgpMessage.RouteRefresh;
import dev.foghorn.protocol.bgp.BgpMessage.Update;
import dev.foghorn.protocol.time.Nanos;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** The state machine of RFC 4271 §8, for one peer. Call {@link #advance} after any event, and when it says to. */
public final class BgpSession {
    private static final long OPEN_PATIENCE = Nanos.seconds(30);

    private sealed interface State {}

    private record Idle() implements State {}

    private record Connect() implements State {}

    private record OpenSent(LocalEnd local, Open ours) implements State {}

    private record OpenConfirm(LocalEnd local, Agreement terms) implements State {}

    private record Established(LocalEnd local, Agreement terms, Export export) implements State {}

    private final RouteTable table;
    private final Transport transport;
    private final Outbox outbox;
    private final Redial redial;

    private Neighbor neighbor;
    private State state = new Idle();
    /** The one timer of each state: to dial, to give up connecting, or the hold timer. */
    private long expiry = LONG_AGO;

    private long keepaliveAt = NEVER;

    private boolean justRestarted = true;
    private boolean peerRefusesCapabilities;
    private String lastError = "";
    private boolean lastErrorWasSpecific;

    public BgpSession(Neighbor neighbor, RouteTable table, Transport transport, RandomGenerator random) {
        this.neighbor = neighbor;
        this.table = table;
        this.transport = transport;
        this.outbox = new Outbox(transport);
        this.redial = new Redial(random);
    }

    /** RFC 9687: how long a peer may go without reading. It must be longer than the hold time. */
    public static Duration sendHoldTime(int holdSeconds) {
        return holdSeconds == 0 ? Duration.ofMinutes(8) : Duration.ofSeconds(2L * holdSeconds);
    }

    /** Takes in an edit that leaves the {@link SessionSettings} as they were, or a change in the host's links. */
    public void update(Neighbor edited, List<HostLink> links) {
        neighbor = edited;
        state = switch (state) {
            case Idle _, Connect _ -> state;
            case OpenSent sent -> new OpenSent(sent.local.among(links), sent.ours);
            case OpenConfirm confirm -> new OpenConfirm(confirm.local.among(links), confirm.terms);
            case Established up -> established(up.local.among(links), up.terms, up.export);
        };
    }

    public void routesChanged(List<Prefix> prefixes) {
        if (state instanceof Established up) {
            up.export.rib().changed(prefixes);
        }
    }

    /** Cuts a pause short, because the peer is likely to be there now. */
    public void hurry() {
        if (state instanceof Idle) {
            expiry = LONG_AGO;
        }
    }

    public void connected(LocalEnd local, long now) {
        SessionSettings settings = neighbor.session();
        Capabilities offers = peerRefusesCapabilities && settings.families().contains(IPV4)
                ? Capabilities.NONE
                : Capabilities.ours(settings, justRestarted);
        var ours = new Open(
                settings.localAs(), settings.holdSeconds(), settings.routerId().orElseGet(local::routerId), offers);
        peerRefusesCapabilities = false;
        outbox.add(ours);
        state = new OpenSent(local, ours);
        expiry = now + OPEN_PATIENCE;
    }

    /** Consumes every whole message. What is left belongs to the next call, unless the connection has been closed. */
    public void received(ByteBuffer stream, long now) {
        try {
            BgpMessage message;
            while (isConnected() && (message = BgpCodec.decode(stream)) != null) {
                on(message, now);
            }
        } catch (BgpError error) {
            hangUp(error.notification(), error.reason(), now);
        }
    }

    public void lost(String why, long now) {
        if (state instanceof OpenSent && lastErrorWasSpecific) {
            // After a NOTIFICATION, routers turn connections away for a while. That must not bury the reason.
            close(redial.failed(neighbor.retry(), now));
        } else {
            fail(state instanceof OpenSent sent ? Excuses.beforeOpen(sent.local.address()) : why, now);
        }
    }

    /** The connection attempt got no answer. Whichever timer says so, the error reads the same. */
    public void unanswered(long now) {
        fail(Excuses.noAnswer(neighbor.session()), now);
    }

    public void bfdFailed(String why, long now) {
        if (isConnected()) {
            hangUp(Notification.of(Cause.BFD_DOWN), why, now);
        }
    }

    /** Ends the session for good, and has the peer drop our routes. */
    public void cease(Cause cause, long now) {
        stop(Notification.of(cause), now);
    }

    /** The same, with a message for the router's operator. */
    public void shutDown(String message, long now) {
        stop(Notification.shutdown(message), now);
    }

    /** Ends the session as this process exits, leaving our routes in place if the peer has agreed to keep them. */
    public void leaveForRestart(long now) {
        if (neighbor.session().gracefulRestart()) {
            // RFC 4724 §4: any NOTIFICATION, even a Cease, would flush them.
            close(NEVER);
        } else {
            shutDown("The Foghorn speaker is stopping", now);
        }
    }

    /** Does what is due, and returns when to be called next. */
    public long advance(long now) {
        if (now >= expiry) {
            expire(now);
        }
        if (now >= keepaliveAt) {
            keepAlive(now);
        }
        outbox.flush(now);
        return state instanceof Established up ? sendRoutes(up, now) : Math.min(expiry, keepaliveAt);
    }

    public boolean isEstablished() {
        return state instanceof Established;
    }

    /** Whether bytes are waiting for room in the connection. */
    public boolean isBlocked() {
        return !outbox.isEmpty();
    }

    public String lastError() {
        return lastError;
    }

    public Optional<Agreed> agreed() {
        return state instanceof Established up ? Optional.of(up.export.agreed(neighbor)) : Optional.empty();
    }

    public List<String> warnings() {
        return state instanceof Established up ? up.export.warnings() : List.of();
    }

    private void on(BgpMessage message, long now) throws BgpError {
        switch (state) {
            case OpenSent sent when message instanceof Notification last -> refused(last, sent.local, now);
            case OpenSent sent
            when message instanceof Open theirs -> {
                Agreement terms =
                        Agreement.between(sent.ours, theirs, neighbor.session().peerAs());
                state = new OpenConfirm(sent.local, terms);
                expiry = terms.holdSeconds() == 0 ? now + OPEN_PATIENCE : terms.holdFrom(now);
                outbox.add(new Keepalive());
                keepaliveAt = nextKeepalive(terms, now);
            }
            case OpenSent _ -> throw BgpError.malformed(Cause.UNEXPECTED_IN_OPEN_SENT);
            case OpenConfirm confirm when message instanceof Notification last -> refused(last, confirm.local, now);
            case OpenConfirm(LocalEnd local, Agreement terms)
            when message instanceof Keepalive -> {
                state = established(local, terms, new Export(neighbor.name(), table, terms));
                expiry = terms.holdFrom(now);
                justRestarted = false;
                redial.established(now);
            }
            case OpenConfirm _ -> throw BgpError.malformed(Cause.UNEXPECTED_IN_OPEN_CONFIRM);
            case Established up -> onceEstablished(up, message, now);
            case Idle _, Connect _ -> throw new IllegalStateException("a message with no connection");
        }
    }

    private void onceEstablished(Established up, BgpMessage message, long now) throws BgpError {
        expiry = up.terms.holdFrom(now);
        switch (message) {
            case Keepalive _, Update _ -> {}
            case RouteRefresh(Optional<Family> family) -> family.ifPresent(up.export.rib()::refresh);
            case Notification last -> refused(last, up.local, now);
            case Open _ -> throw BgpError.malformed(Cause.UNEXPECTED_IN_ESTABLISHED);
        }
    }

    private Established established(LocalEnd local, Agreement terms, Export export) {
        export.adaptTo(local, neighbor);
        return new Established(local, terms, export);
    }

    private void expire(long now) {
        switch (state) {
            case Idle _ -> {
                state = new Connect();
                expiry = redial.dialed(neighbor.retry(), now);
                transport.dial().ifPresent(why -> fail(why, now));
            }
            case Connect _ -> unanswered(now);
            case OpenSent _, OpenConfirm _ ->
                hangUp(
                        Notification.of(Cause.HOLD_TIMER_EXPIRED),
                        "the peer took the connection, but did not open a BGP session",
                        now);
            case Established up ->
                hangUp(
                        Notification.of(Cause.HOLD_TIMER_EXPIRED),
                        "the peer was silent for the hold time of " + up.terms.holdSeconds() + " s",
                        now);
        }
    }

    private void keepAlive(long now) {
        // Whatever is waiting will serve as well, and a peer that does not read must not make the outbox grow.
        if (outbox.isEmpty()) {
            outbox.add(new Keepalive());
        }
        keepaliveAt = switch (state) {
            case OpenConfirm confirm -> nextKeepalive(confirm.terms, now);
            case Established up -> nextKeepalive(up.terms, now);
            case Idle _, Connect _, OpenSent _ -> NEVER;
        };
    }

    private long sendRoutes(Established up, long now) {
        long next = up.export.advance(outbox, now);
        long giveUpAt =
                outbox.stuckSince() + sendHoldTime(up.terms.holdSeconds()).toNanos();
        if (now >= giveUpAt) {
            hangUp(Notification.of(Cause.SEND_HOLD_TIMER_EXPIRED), "the peer has stopped reading what we send", now);
            return expiry;
        }
        return Math.min(Math.min(expiry, keepaliveAt), Math.min(next, giveUpAt));
    }

    private long nextKeepalive(Agreement terms, long now) {
        long interval = terms.keepalive(neighbor.keepalive());
        return interval == 0 ? NEVER : now + Math.max(redial.jittered(interval), Nanos.seconds(1));
    }

    private boolean isConnected() {
        return !(state instanceof Idle || state instanceof Connect);
    }

    private void refused(Notification last, LocalEnd local, long now) {
        // RFC 5492 §3: a peer that predates capabilities gets one more try without them.
        peerRefusesCapabilities = last.is(Cause.UNSUPPORTED_PARAMETER);
        fail(Excuses.of(last, neighbor.session(), local.address()), now);
        lastErrorWasSpecific = true;
    }

    private void hangUp(Notification last, String why, long now) {
        stop(last, now);
        fail(why, now);
        lastErrorWasSpecific = true;
    }

    private void stop(Notification last, long now) {
        if (isConnected()) {
            outbox.add(last);
            outbox.flush(now);
        }
        close(NEVER);
    }

    private void fail(String why, long now) {
        lastError = why;
        lastErrorWasSpecific = false;
        close(redial.failed(neighbor.retry(), now));
    }

    private void close(long dialAt) {
        transport.close();
        outbox.clear();
        state = new Idle();
        expiry = dialAt;
        keepaliveAt = NEVER;
    }
}
