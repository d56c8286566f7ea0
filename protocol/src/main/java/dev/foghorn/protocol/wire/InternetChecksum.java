package dev.foghorn.protocol.wire;

import java.nio.ByteBuffer;

/** The ones' complement checksum of RFC 1071. */
public final class InternetChecksum {
    private InternetChecksum() {}

    /** Over the bytes from {@code start} up to {@code end}, plus a sum of other words. Zero for an intact message. */
    public static short of(ByteBuffer bytes, int start, int end, long otherWords) {
        long sum = otherWords;
        for (int i = start; i < end; i++) {
            sum += (long) Byte.toUnsignedInt(bytes.get(i)) << ((i - start) % 2 == 0 ? Byte.SIZE : 0);
        }
        while (sum >>> Short.SIZE != 0) {
            sum = (sum & 0xFFFF) + (sum >>> Short.SIZE);
        }
        return (short) ~sum;
    }
}
