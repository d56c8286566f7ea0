package dev.foghorn.core.address;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/** A 48-bit Ethernet address. */
public record Mac(long bits) {
    public static final int BYTES = 6;
    public static final Mac BROADCAST = new Mac(0xFFFF_FFFF_FFFFL);

    private static final HexFormat COLONS = HexFormat.ofDelimiter(":");
    private static final long GROUP_BIT = 1L << 40;

    public Mac {
        if (bits >>> (BYTES * Byte.SIZE) != 0) {
            throw new IllegalArgumentException("more than 48 bits in a MAC address");
        }
    }

    public static Mac of(String text) {
        byte[] bytes = COLONS.parseHex(text);
        if (bytes.length != BYTES) {
            throw new IllegalArgumentException("not a MAC address: " + text);
        }
        return read(ByteBuffer.wrap(bytes));
    }

    /** Reads from a big-endian buffer. */
    public static Mac read(ByteBuffer from) {
        return new Mac(Short.toUnsignedLong(from.getShort()) << Integer.SIZE | Integer.toUnsignedLong(from.getInt()));
    }

    /** Writes to a big-endian buffer. */
    public ByteBuffer writeTo(ByteBuffer to) {
        return to.putShort((short) (bits >>> Integer.SIZE)).putInt((int) bits);
    }

    /** Whether this is a broadcast or multicast address. */
    public boolean isGroup() {
        return (bits & GROUP_BIT) != 0;
    }

    @Override
    public String toString() {
        return COLONS.formatHex(writeTo(ByteBuffer.allocate(BYTES)).array());
    }
}
