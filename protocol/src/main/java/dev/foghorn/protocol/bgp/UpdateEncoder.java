package dev.foghorn.protocol.bgp;

import static dev.foghorn.core.address.Family.IPV4;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import java.nio.ByteBuffer;
import java.util.Queue;

/**
 * Writes one UPDATE, taking from a queue as many prefixes as fit (RFC 4271 §4.3, RFC 4760).
 *
 * <pre>
 * | length 2 | withdrawn IPv4 prefixes | length 2 | path attributes | announced IPv4 prefixes |
 * </pre>
 */
final class UpdateEncoder {
    private static final int MP_REACH_NLRI = 14;
    private static final int MP_UNREACH_NLRI = 15;

    private UpdateEncoder() {}

    static void announce(Path path, Queue<Prefix> prefixes, ByteBuffer to) {
        int end = to.position() + Wire.MOST_BYTES;
        boolean classic = Path.isClassic(path.family(), path.nextHop());
        Wire.frame(to, Wire.UPDATE, () -> {
            Wire.counted16(to.putShort((short) 0), () -> {
                // RFC 7606 §5.1: this one comes first, so that a peer can find the prefixes whatever else is wrong.
                if (!classic) {
                    PathEncoder.putLongOptional(to, MP_REACH_NLRI, () -> {
                        putNextHop(putFamily(to, path.family()), path.nextHop());
                        putPrefixes(
                                to.put((byte) 0),
                                prefixes,
                                end - path.attributes().remaining());
                    });
                }
                to.put(path.attributes().duplicate());
            });
            if (classic) {
                putPrefixes(to, prefixes, end);
            }
        });
    }

    /** With no prefixes, this is the family's End-of-RIB marker (RFC 4724 §2). */
    static void withdraw(Family family, Queue<Prefix> prefixes, ByteBuffer to) {
        int end = to.position() + Wire.MOST_BYTES;
        Wire.frame(to, Wire.UPDATE, () -> {
            if (family == IPV4) {
                Wire.counted16(to, () -> putPrefixes(to, prefixes, end - Short.BYTES));
                to.putShort((short) 0);
            } else {
                Wire.counted16(
                        to.putShort((short) 0),
                        () -> PathEncoder.putLongOptional(
                                to, MP_UNREACH_NLRI, () -> putPrefixes(putFamily(to, family), prefixes, end)));
            }
        });
    }

    private static ByteBuffer putFamily(ByteBuffer to, Family family) {
        return to.putShort(Wire.afi(family)).put(Wire.UNICAST);
    }

    /** RFC 2545 §3 has a link-local address follow a global one. With no global one, routers expect it twice. */
    private static void putNextHop(ByteBuffer to, IpAddress nextHop) {
        Wire.counted8(to, () -> {
            nextHop.writeTo(to);
            if (nextHop.isIpv6LinkLocal()) {
                nextHop.writeTo(to);
            }
        });
    }

    private static void putPrefixes(ByteBuffer to, Queue<Prefix> prefixes, int end) {
        while (!prefixes.isEmpty() && to.position() + 1 + bytesOf(prefixes.element()) <= end) {
            Prefix prefix = prefixes.remove();
            to.put((byte) prefix.length()).put(prefix.network().toBytes(), 0, bytesOf(prefix));
        }
    }

    private static int bytesOf(Prefix prefix) {
        return Math.ceilDiv(prefix.length(), Byte.SIZE);
    }
}
