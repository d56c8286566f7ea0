package dev.foghorn.protocol.liveness;

import dev.foghorn.core.address.Family;
import dev.foghorn.protocol.wire.InternetChecksum;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The payload of a host probe, an ICMP echo (RFC 792, RFC 4443 §4).
 *
 * <pre>
 * | type 1 | code 1 | checksum 2 | identifier 2 | sequence 2 | nonce 8 | sent at 8 |
 * </pre>
 *
 * @param nonce random, and different for each host that we probe
 */
public record Echo(long nonce, long sentAt) {
    private static final int BYTES = 24;

    /** Overwrites the buffer, and leaves it ready to send. The kernel adds IPv6's checksum. */
    public ByteBuffer asRequest(Family family, ByteBuffer to) {
        to.clear().put((byte) (family == Family.IPV4 ? 8 : 128)).put((byte) 0).putShort((short) 0);
        // A steady identifier makes all probes of one host a single flow to connection tracking.
        to.putShort((short) nonce)
                .putShort((short) (sentAt >> 20))
                .putLong(nonce)
                .putLong(sentAt)
                .flip();
        return family == Family.IPV4 ? to.putShort(2, InternetChecksum.of(to, 0, BYTES, 0)) : to;
    }

    /** Returns null for a reply to some other program's ping. */
    public static @Nullable Echo fromReply(ByteBuffer from) {
        return from.remaining() == BYTES
                ? new Echo(from.position(from.position() + 8).getLong(), from.getLong())
                : null;
    }
}
