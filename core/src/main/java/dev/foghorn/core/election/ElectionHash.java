package dev.foghorn.core.election;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** MetalLB's tie-break, so that a new address lands where MetalLB would put it. */
public final class ElectionHash {
    private ElectionHash() {}

    /** The start of SHA-256 over {@code node#address}, shifted so that it compares as a signed number. Lowest wins. */
    public static long of(String node, String address) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest((node + "#" + address).getBytes(UTF_8));
            return ByteBuffer.wrap(digest).getLong() + Long.MIN_VALUE;
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError("every JDK has SHA-256", impossible);
        }
    }

    public static boolean favours(String node, String over, SharingGroup group) {
        return of(node, group.electedBy()) < of(over, group.electedBy());
    }
}
