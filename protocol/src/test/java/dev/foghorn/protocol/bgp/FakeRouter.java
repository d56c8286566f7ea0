package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Asn;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.bgp.Destination;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.bgp.Password;
import dev.foghorn.core.bgp.PeerAs;
import dev.foghorn.core.bgp.SessionSettings;
import dev.foghorn.protocol.bgp.BgpMessage.Keepalive;
import dev.foghorn.protocol.bgp.BgpMessage.Open;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** The far end of one session, and its clock. It reads UPDATEs with code of its own, not with ours. */
final class FakeRouter implements Transport {
    static final Capabilities MODERN = new Capabilities(Set.of(IPV4, IPV6), true, true, false, Optional.empty());
    static final String MARKER = "ff".repeat(16);

    final RouteTable table = new RouteTable();
    final BgpSession session;
    final List<Long> dials = new ArrayList<>();
    final List<BgpMessage> heard = new ArrayList<>();
    final List<String> updates = new ArrayList<>();

    /** Each prefix's attributes by type, in hexadecimal. A multiprotocol next hop is under type 14. */
    final Map<Prefix, Map<Integer, String>> routes = new HashMap<>();

    /** How many routes it held at each End-of-RIB marker. */
    final List<Integer> endsOfRib = new ArrayList<>();

    long now;
    int window = Integer.MAX_VALUE;
    boolean open;
    LocalEnd local = new LocalEnd("n1", IpAddress.of("10.0.0.11"), List.of(), "");

    private final ByteBuffer unread = ByteBuffer.allocate(1 << 16);

    FakeRouter(Neighbor neighbor) {
        session = new BgpSession(neighbor, table, this, new SplittableRandom(1));
    }

    static Neighbor neighbor(long localAs, PeerAs peerAs, boolean gracefulRestart) {
        var destination = new Destination(Optional.of(IpAddress.of("10.0.0.1")), 179, "", Optional.empty());
        var settings = new SessionSettings(
                destination,
                Password.NONE,
                new Asn(localAs),
                peerAs,
                Optional.empty(),
                90,
                Set.of(IPV4, IPV6),
                gracefulRestart);
        return new Neighbor(
                "r",
                settings,
                Optional.empty(),
                Optional.empty(),
                List.of(IpAddress.of("2001:db8::11")),
                Optional.empty(),
                false);
    }

    static FakeRouter external() {
        return new FakeRouter(neighbor(64500, new PeerAs.External(), false));
    }

    static Open open(long asn, int holdSeconds, Capabilities offers) {
        return new Open(new Asn(asn), holdSeconds, IpAddress.of("10.0.0.1"), offers);
    }

    FakeRouter accept() {
        for (long dialAt = settle(); !open; dialAt = settle()) {
            now = dialAt;
        }
        session.connected(local, now);
        settle();
        return this;
    }

    FakeRouter establish() {
        return establish(open(64501, 90, MODERN));
    }

    FakeRouter establish(Open ours) {
        return accept().say(ours).say(new Keepalive());
    }

    FakeRouter say(BgpMessage message) {
        ByteBuffer bytes = ByteBuffer.allocate(Wire.MOST_BYTES);
        BgpCodec.encode(message, bytes);
        return say(bytes.flip());
    }

    FakeRouter say(String hex) {
        return say(ByteBuffer.wrap(HexFormat.of().parseHex(hex.replace(" ", ""))));
    }

    FakeRouter say(ByteBuffer bytes) {
        session.received(bytes, now);
        settle();
        return this;
    }

    void want(String prefix, Attributes attributes) {
        table.offer(Map.of(Prefix.of(prefix), Map.of("r", attributes)));
        settle();
    }

    void pass(long nanos) {
        long end = now + nanos;
        while (now < end) {
            now = Math.min(settle(), end);
        }
        settle();
    }

    /** Runs the session until it asks for a later time, and returns that. */
    long settle() {
        long deadline;
        do {
            session.routesChanged(table.advance());
            deadline = session.advance(now);
        } while (deadline <= now || !table.isSettled());
        return deadline;
    }

    @Override
    public Optional<String> dial() {
        dials.add(now);
        unread.clear();
        open = true;
        return Optional.empty();
    }

    @Override
    public void close() {
        open = false;
    }

    @Override
    public void send(ByteBuffer bytes) {
        for (; window > 0 && bytes.hasRemaining(); window--) {
            unread.put(bytes.get());
        }
        unread.flip();
        try {
            BgpMessage message;
            for (int start = 0; (message = BgpCodec.decode(unread)) != null; start = unread.position()) {
                heard.add(message);
                if (message instanceof BgpMessage.Update) {
                    learn(unread.slice(start + 19, unread.position() - start - 19));
                }
            }
        } catch (BgpError malformed) {
            throw new AssertionError(malformed);
        }
        unread.compact();
    }

    private void learn(ByteBuffer update) {
        updates.add(hex(update));
        List<Prefix> withdrawn = prefixes(IPV4, Wire.take(update, Wire.u16(update)));
        ByteBuffer attributes = Wire.take(update, Wire.u16(update));
        List<Prefix> announced = prefixes(IPV4, update);
        var byType = new TreeMap<Integer, String>();
        while (attributes.hasRemaining()) {
            boolean extended = (attributes.get() & 0x10) != 0;
            int type = Wire.u8(attributes);
            ByteBuffer value = Wire.take(attributes, extended ? Wire.u16(attributes) : Wire.u8(attributes));
            if (type == 14 || type == 15) {
                Family family = Wire.family(Wire.u16(value), Wire.u8(value)).orElseThrow();
                if (type == 14) {
                    byType.put(type, hex(Wire.take(value, Wire.u8(value))));
                    assertThat(value.get()).isZero();
                }
                (type == 14 ? announced : withdrawn).addAll(prefixes(family, value));
            } else {
                byType.put(type, hex(value));
            }
        }
        withdrawn.forEach(prefix ->
                assertThat(routes.remove(prefix)).as("withdrawn %s", prefix).isNotNull());
        announced.forEach(prefix -> routes.put(prefix, byType));
        if (withdrawn.isEmpty() && announced.isEmpty()) {
            endsOfRib.add(routes.size());
        }
    }

    private static List<Prefix> prefixes(Family family, ByteBuffer from) {
        var prefixes = new ArrayList<Prefix>();
        while (from.hasRemaining()) {
            int length = Wire.u8(from);
            byte[] address = new byte[family.bytes()];
            from.get(address, 0, (length + 7) / 8);
            prefixes.add(new Prefix(IpAddress.read(family, ByteBuffer.wrap(address)), length));
        }
        return prefixes;
    }

    private static String hex(ByteBuffer bytes) {
        byte[] copy = new byte[bytes.remaining()];
        bytes.duplicate().get(copy);
        return HexFormat.of().formatHex(copy);
    }
}
