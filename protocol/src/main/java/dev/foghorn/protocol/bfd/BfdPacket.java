package dev.foghorn.protocol.bfd;

import dev.foghorn.protocol.time.Nanos;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A control packet (RFC 5880 §4.1).
 *
 * <pre>
 * | version:3 diagnostic:5 | state:2 P F C A D M | multiplier 1 | length 1 | my discriminator 4 | yours 4 |
 * | desired transmit 4 | required receive 4 | required echo receive 4 |     (microseconds)
 * </pre>
 */
public record BfdPacket(
        BfdState state,
        int diagnostic,
        Handshake handshake,
        boolean demand,
        int myDiscriminator,
        int yourDiscriminator,
        BfdTimers timers) {
    public static final int BYTES = 24;

    /** A packet's part in a Poll Sequence (§6.5). */
    public enum Handshake {
        NONE(0),
        POLL(0x20),
        FINAL(0x10);

        private final int bit;

        Handshake(int bit) {
            this.bit = bit;
        }
    }

    private static final int VERSION = 1;
    private static final int AUTHENTICATED = 0x04;
    private static final int DEMAND = 0x02;
    private static final int MULTIPOINT = 0x01;
    private static final List<BfdState> STATES = List.of(BfdState.values());

    /** Returns null for a packet that §6.8.6 says to discard. */
    public static @Nullable BfdPacket read(ByteBuffer from) {
        int available = from.remaining();
        if (available < BYTES) {
            return null;
        }
        int first = Byte.toUnsignedInt(from.get());
        int flags = Byte.toUnsignedInt(from.get());
        int multiplier = Byte.toUnsignedInt(from.get());
        int length = Byte.toUnsignedInt(from.get());
        int mine = from.getInt();
        int yours = from.getInt();
        var timers = new BfdTimers(readInterval(from), readInterval(from), readInterval(from), multiplier);
        BfdState state = STATES.get(flags >> 6);
        boolean wellFormed = first >> 5 == VERSION
                && length >= BYTES
                && length <= available
                && multiplier != 0
                && (flags & (AUTHENTICATED | MULTIPOINT)) == 0
                && mine != 0
                && (yours != 0 || state == BfdState.DOWN || state == BfdState.ADMIN_DOWN);
        return wellFormed
                ? new BfdPacket(state, first & 0x1F, handshake(flags), (flags & DEMAND) != 0, mine, yours, timers)
                : null;
    }

    /** What would follow it if nothing changed. A Final answers one Poll, so it is not repeated. */
    public BfdPacket repeated() {
        return handshake == Handshake.FINAL
                ? new BfdPacket(state, diagnostic, Handshake.NONE, demand, myDiscriminator, yourDiscriminator, timers)
                : this;
    }

    public ByteBuffer writeTo(ByteBuffer to) {
        return to.put((byte) (VERSION << 5 | diagnostic))
                .put((byte) (STATES.indexOf(state) << 6 | handshake.bit | (demand ? DEMAND : 0)))
                .put((byte) timers.multiplier())
                .put((byte) BYTES)
                .putInt(myDiscriminator)
                .putInt(yourDiscriminator)
                .putInt((int) Nanos.toMicros(timers.transmit()))
                .putInt((int) Nanos.toMicros(timers.receive()))
                .putInt((int) Nanos.toMicros(timers.echoReceive()));
    }

    private static Handshake handshake(int flags) {
        if ((flags & Handshake.POLL.bit) != 0) {
            return Handshake.POLL;
        }
        return (flags & Handshake.FINAL.bit) != 0 ? Handshake.FINAL : Handshake.NONE;
    }

    private static long readInterval(ByteBuffer from) {
        return Nanos.micros(Integer.toUnsignedLong(from.getInt()));
    }
}
