package dev.foghorn.protocol.liveness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foghorn.protocol.time.Nanos;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates packets with HMAC-SHA-256, over the receiver's name as well, so that a packet is good for one node.
 *
 * <p>Kubelets deliver a changed Secret minutes apart. So a replaced key stays for a while, a packet carries a tag for
 * every key, and one good tag is enough.
 *
 * <pre>
 * | packet | tags, 16 each | count 1 |
 * </pre>
 */
final class Keyring {
    private static final long OVERLAP = Nanos.seconds(600);
    private static final int MOST_KEYS = 3;
    private static final int TAG_BYTES = 16;
    private static final String ALGORITHM = "HmacSHA256";

    // Keeps our tags apart from any other use of the same Secret, and makes an empty one a valid key.
    private static final byte[] PURPOSE = "foghorn.dev/liveness ".getBytes(UTF_8);

    private record Key(Mac hmac, long expiry) {}

    /** The present key is first. */
    private final List<Key> keys = new ArrayList<>();

    Keyring(byte[] secret) {
        keys.add(key(secret));
    }

    void rotate(byte[] secret, long now) {
        keys.set(0, new Key(keys.getFirst().hmac, now + OVERLAP));
        keys.addFirst(key(secret));
        if (keys.size() > MOST_KEYS) {
            // The oldest is what a slow kubelet still has. One in between may never have reached anybody.
            keys.remove(1);
        }
    }

    /** Appends the tags to what lies before the buffer's position. */
    void sign(ByteBuffer packet, String receiver, long now) {
        forgetExpired(now);
        int length = packet.position();
        for (Key key : keys) {
            packet.put(tag(key, packet.slice(0, length), receiver));
        }
        packet.put((byte) keys.size());
    }

    /** Returns null if the packet is sound, and then moves the buffer's limit to before the tags. */
    @Nullable
    Rejection verify(ByteBuffer packet, String receiver, long now) {
        forgetExpired(now);
        int count = packet.hasRemaining() ? packet.get(packet.limit() - 1) : 0;
        int length = packet.remaining() - 1 - count * TAG_BYTES;
        if (count < 1 || count > MOST_KEYS || length <= 0) {
            return Rejection.MALFORMED;
        }
        int tagsAt = packet.position() + length;
        byte[] offered = new byte[TAG_BYTES];
        for (Key key : keys) {
            byte[] expected = tag(key, packet.slice(packet.position(), length), receiver);
            for (int i = 0; i < count; i++) {
                packet.get(tagsAt + i * TAG_BYTES, offered);
                if (MessageDigest.isEqual(expected, offered)) {
                    packet.limit(tagsAt);
                    return null;
                }
            }
        }
        return Rejection.FORGED;
    }

    private void forgetExpired(long now) {
        while (keys.getLast().expiry <= now) {
            keys.removeLast();
        }
    }

    private static byte[] tag(Key key, ByteBuffer packet, String receiver) {
        key.hmac.update(receiver.getBytes(UTF_8));
        key.hmac.update((byte) 0);
        key.hmac.update(packet);
        return Arrays.copyOf(key.hmac.doFinal(), TAG_BYTES);
    }

    private static Key key(byte[] secret) {
        byte[] material = ByteBuffer.allocate(PURPOSE.length + secret.length)
                .put(PURPOSE)
                .put(secret)
                .array();
        try {
            Mac hmac = Mac.getInstance(ALGORITHM);
            hmac.init(new SecretKeySpec(material, ALGORITHM));
            return new Key(hmac, Nanos.NEVER);
        } catch (GeneralSecurityException impossible) {
            throw new AssertionError("every JDK has " + ALGORITHM, impossible);
        }
    }
}
