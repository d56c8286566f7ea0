package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.protocol.bgp.Wire.take;
import static dev.foghorn.protocol.bgp.Wire.u16;
import static dev.foghorn.protocol.bgp.Wire.u8;

import dev.foghorn.protocol.bgp.BgpMessage.Keepalive;
import dev.foghorn.protocol.bgp.BgpMessage.Open;
import dev.foghorn.protocol.bgp.BgpMessage.RouteRefresh;
import dev.foghorn.protocol.bgp.BgpMessage.Update;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Turns a stream of bytes into messages, and messages into bytes. */
final class BgpCodec {
    private static final Update DISCARDED = new Update();

    private BgpCodec() {}

    /** Consumes one message. Returns null, and consumes nothing, until all of it is there. */
    static @Nullable BgpMessage decode(ByteBuffer stream) throws BgpError {
        if (stream.remaining() < Wire.HEADER_BYTES) {
            return null;
        }
        int start = stream.position();
        if (stream.getLong(start) != -1 || stream.getLong(start + Long.BYTES) != -1) {
            throw BgpError.malformed(Cause.NOT_SYNCHRONIZED);
        }
        int length = Short.toUnsignedInt(stream.getShort(start + Wire.MARKER_BYTES));
        int type = Byte.toUnsignedInt(stream.get(start + Wire.HEADER_BYTES - 1));
        if (length > Wire.MOST_BYTES || !suits(type, length - Wire.HEADER_BYTES)) {
            throw BgpError.malformed(Cause.BAD_LENGTH, (byte) (length >> Byte.SIZE), (byte) length);
        }
        if (stream.remaining() < length) {
            return null;
        }
        ByteBuffer body = take(stream, length).position(Wire.HEADER_BYTES);
        return switch (type) {
            case Wire.OPEN -> OpenCodec.decode(body);
            case Wire.UPDATE -> skipUpdate(body);
            case Wire.NOTIFICATION -> new Notification(u8(body), u8(body), hex(body));
            case Wire.KEEPALIVE -> new Keepalive();
            case Wire.ROUTE_REFRESH -> routeRefresh(body);
            default -> throw BgpError.malformed(Cause.BAD_TYPE, (byte) type);
        };
    }

    static void encode(BgpMessage message, ByteBuffer to) {
        switch (message) {
            case Open open -> Wire.frame(to, Wire.OPEN, () -> OpenCodec.encode(open, to));
            case Keepalive() -> Wire.frame(to, Wire.KEEPALIVE, () -> {});
            case Notification last ->
                Wire.frame(
                        to,
                        Wire.NOTIFICATION,
                        () -> to.put((byte) last.code())
                                .put((byte) last.subcode())
                                .put(last.bytes()));
            case Update _, RouteRefresh _ -> throw new IllegalArgumentException("only ever received: " + message);
        }
    }

    /** RFC 4271 §6.1. */
    private static boolean suits(int type, int bodyBytes) {
        return switch (type) {
            case Wire.OPEN -> bodyBytes >= 10;
            case Wire.UPDATE, Wire.ROUTE_REFRESH -> bodyBytes >= 4;
            case Wire.NOTIFICATION -> bodyBytes >= 2;
            case Wire.KEEPALIVE -> bodyBytes == 0;
            default -> bodyBytes >= 0;
        };
    }

    /** RFC 7606 answers a bad attribute by dropping the route, as we do anyway. Only bad framing ends a session. */
    private static Update skipUpdate(ByteBuffer body) throws BgpError {
        try {
            skipPrefixes(take(body, u16(body)));
            take(body, u16(body));
        } catch (BufferUnderflowException _) {
            throw BgpError.malformed(Cause.MALFORMED_ATTRIBUTES);
        }
        skipPrefixes(body);
        return DISCARDED;
    }

    private static void skipPrefixes(ByteBuffer prefixes) throws BgpError {
        while (prefixes.hasRemaining()) {
            int bits = u8(prefixes);
            int bytes = Math.ceilDiv(bits, Byte.SIZE);
            if (bits > IPV4.bits() || bytes > prefixes.remaining()) {
                throw BgpError.malformed(Cause.BAD_PREFIX);
            }
            prefixes.position(prefixes.position() + bytes);
        }
    }

    /** RFC 2918 §3: the receiver ignores the byte in the middle. */
    private static RouteRefresh routeRefresh(ByteBuffer body) {
        return new RouteRefresh(Wire.family(u16(body), u16(body) & 0xFF));
    }

    private static String hex(ByteBuffer rest) {
        byte[] bytes = new byte[rest.remaining()];
        rest.get(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
