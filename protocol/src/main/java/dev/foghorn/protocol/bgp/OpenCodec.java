package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.protocol.bgp.Wire.take;
import static dev.foghorn.protocol.bgp.Wire.u16;
import static dev.foghorn.protocol.bgp.Wire.u8;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.Asn;
import dev.foghorn.protocol.bgp.BgpMessage.Open;
import dev.foghorn.protocol.bgp.Capabilities.Restart;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The body of an OPEN (RFC 4271 §4.2, RFC 5492 §4).
 *
 * <pre>
 * | version 1 | AS 2 | hold time 2 | identifier 4 | length 1 | parameters: type 1, length 1, value |
 *                                        a value of type 2 holds capabilities: code 1, length 1, value
 * </pre>
 */
final class OpenCodec {
    private static final byte VERSION = 4;
    private static final byte CAPABILITIES = 2;
    private static final byte EXTENDED_LENGTHS = (byte) 255;

    private static final int MULTIPROTOCOL = 1;
    private static final int ROUTE_REFRESH = 2;
    private static final int EXTENDED_NEXT_HOP = 5;
    private static final int GRACEFUL_RESTART = 64;
    private static final int FOUR_BYTE_AS = 65;

    private static final int JUST_RESTARTED = 0x8000;
    private static final int RESTART_SECONDS = 0x0FFF;
    private static final int FORWARDING = 0x80;

    private final Set<Family> families = EnumSet.noneOf(Family.class);
    private boolean multiprotocol;
    private boolean routeRefresh;
    private boolean extendedNextHop;
    private Optional<Asn> fourByteAs = Optional.empty();
    private Optional<Restart> restart = Optional.empty();

    private OpenCodec() {}

    static Open decode(ByteBuffer body) throws BgpError {
        if (body.get() != VERSION) {
            throw BgpError.malformed(Cause.BAD_VERSION, (byte) 0, VERSION);
        }
        var shortAs = new Asn(u16(body));
        int holdSeconds = u16(body);
        IpAddress id = IpAddress.read(IPV4, body);
        var read = new OpenCodec();
        try {
            read.parameters(body);
        } catch (BufferUnderflowException _) {
            throw BgpError.malformed(Cause.BAD_OPEN);
        }
        var offers = new Capabilities(
                read.multiprotocol ? Set.copyOf(read.families) : Capabilities.NONE.families(),
                read.fourByteAs.isPresent(),
                read.routeRefresh,
                read.extendedNextHop,
                read.restart);
        return new Open(read.fourByteAs.orElse(shortAs), holdSeconds, id, offers);
    }

    private void parameters(ByteBuffer body) throws BgpError {
        int length = u8(body);
        // RFC 9072 §2: a first parameter of type 255 announces lengths of two bytes.
        boolean extended = length > 0 && body.hasRemaining() && body.get(body.position()) == EXTENDED_LENGTHS;
        if (extended) {
            length = u16(body.position(body.position() + 1));
        }
        if (length != body.remaining()) {
            throw BgpError.malformed(Cause.BAD_OPEN);
        }
        while (body.hasRemaining()) {
            if (body.get() != CAPABILITIES) {
                throw BgpError.malformed(Cause.UNSUPPORTED_PARAMETER);
            }
            ByteBuffer capabilities = take(body, extended ? u16(body) : u8(body));
            while (capabilities.hasRemaining()) {
                capability(u8(capabilities), take(capabilities, u8(capabilities)));
            }
        }
    }

    private void capability(int code, ByteBuffer value) {
        switch (code) {
            case MULTIPROTOCOL -> {
                multiprotocol = true;
                Wire.family(u16(value), u16(value) & 0xFF).ifPresent(families::add);
            }
            case ROUTE_REFRESH -> routeRefresh = true;
            case EXTENDED_NEXT_HOP -> {
                while (value.hasRemaining()) {
                    Optional<Family> routes = Wire.family(u16(value), u16(value));
                    extendedNextHop |= u16(value) == Wire.afi(IPV6) && routes.equals(Optional.of(IPV4));
                }
            }
            case GRACEFUL_RESTART -> restart = Optional.of(restart(value));
            case FOUR_BYTE_AS -> fourByteAs = Optional.of(new Asn(Integer.toUnsignedLong(value.getInt())));
            default -> {} // RFC 5492 §3: one that we do not know is no error.
        }
    }

    private static Restart restart(ByteBuffer value) {
        int flagsAndTime = u16(value);
        var forwarding = EnumSet.noneOf(Family.class);
        while (value.hasRemaining()) {
            Optional<Family> family = Wire.family(u16(value), u8(value));
            if ((u8(value) & FORWARDING) != 0) {
                family.ifPresent(forwarding::add);
            }
        }
        return new Restart(
                (flagsAndTime & JUST_RESTARTED) != 0, flagsAndTime & RESTART_SECONDS, Set.copyOf(forwarding));
    }

    static void encode(Open open, ByteBuffer to) {
        open.id().writeTo(to.put(VERSION).putShort(open.asn().inTwoBytes()).putShort((short) open.holdSeconds()));
        Wire.counted8(to, () -> {
            if (!open.offers().equals(Capabilities.NONE)) {
                Wire.counted8(to.put(CAPABILITIES), () -> putCapabilities(open, to));
            }
        });
    }

    private static void putCapabilities(Open open, ByteBuffer to) {
        Capabilities offers = open.offers();
        for (Family family : new TreeSet<>(offers.families())) {
            put(to, MULTIPROTOCOL, () -> to.putShort(Wire.afi(family)).putShort(Wire.UNICAST));
        }
        if (offers.routeRefresh()) {
            put(to, ROUTE_REFRESH, () -> {});
        }
        if (offers.extendedNextHop()) {
            put(
                    to,
                    EXTENDED_NEXT_HOP,
                    () -> to.putShort(Wire.afi(IPV4)).putShort(Wire.UNICAST).putShort(Wire.afi(IPV6)));
        }
        offers.restart().ifPresent(restart -> put(to, GRACEFUL_RESTART, () -> putRestart(restart, to)));
        if (offers.fourByteAs()) {
            put(to, FOUR_BYTE_AS, () -> to.putInt((int) open.asn().value()));
        }
    }

    private static void putRestart(Restart restart, ByteBuffer to) {
        to.putShort((short) ((restart.justRestarted() ? JUST_RESTARTED : 0) | restart.seconds()));
        for (Family family : new TreeSet<>(restart.forwarding())) {
            to.putShort(Wire.afi(family)).put(Wire.UNICAST).put((byte) FORWARDING);
        }
    }

    private static void put(ByteBuffer to, int code, Runnable value) {
        Wire.counted8(to.put((byte) code), value);
    }
}
