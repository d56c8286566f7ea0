package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;

import dev.foghorn.core.address.Family;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The framing and the small fields that all messages share (RFC 4271 §4.1).
 *
 * <pre>
 * | marker, all ones 16 | length, header included 2 | type 1 | body |
 * </pre>
 */
final class Wire {
    static final int MARKER_BYTES = 16;
    static final int HEADER_BYTES = 19;
    static final int MOST_BYTES = 4096;

    static final int OPEN = 1;
    static final int UPDATE = 2;
    static final int NOTIFICATION = 3;
    static final int KEEPALIVE = 4;
    static final int ROUTE_REFRESH = 5;

    static final byte UNICAST = 1;

    private Wire() {}

    static void frame(ByteBuffer to, int type, Runnable body) {
        int start = to.position();
        to.putLong(-1).putLong(-1).putShort((short) 0).put((byte) type);
        body.run();
        to.putShort(start + MARKER_BYTES, (short) (to.position() - start));
    }

    /** Writes a value after its length, in one byte. */
    static void counted8(ByteBuffer to, Runnable value) {
        int start = to.put((byte) 0).position();
        value.run();
        to.put(start - 1, (byte) (to.position() - start));
    }

    /** Writes a value after its length, in two bytes. */
    static void counted16(ByteBuffer to, Runnable value) {
        int start = to.putShort((short) 0).position();
        value.run();
        to.putShort(start - 2, (short) (to.position() - start));
    }

    /** Consumes the next bytes, and returns a view of them. */
    static ByteBuffer take(ByteBuffer from, int length) {
        if (length > from.remaining()) {
            throw new BufferUnderflowException();
        }
        return from.position(from.position() + length).slice(from.position() - length, length);
    }

    static int u8(ByteBuffer from) {
        return Byte.toUnsignedInt(from.get());
    }

    static int u16(ByteBuffer from) {
        return Short.toUnsignedInt(from.getShort());
    }

    static short afi(Family family) {
        return (short) (family == IPV4 ? 1 : 2);
    }

    static Optional<Family> family(int afi, int safi) {
        return Stream.of(Family.values())
                .filter(family -> afi(family) == afi && safi == UNICAST)
                .findFirst();
    }
}
