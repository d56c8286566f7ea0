package dev.foghorn.protocol.bgp;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.Asn;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.bgp.Community;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Encodes path attributes for one session (RFC 4271 §4.3, §5). */
record PathEncoder(Asn localAs, boolean internal, boolean fourByteAs) {
    private static final int OPTIONAL = 0x80;
    private static final int TRANSITIVE = 0x40;
    private static final int EXTENDED_LENGTH = 0x10;

    private static final int ORIGIN = 1;
    private static final int AS_PATH = 2;
    private static final int NEXT_HOP = 3;
    private static final int MULTI_EXIT_DISC = 4;
    private static final int LOCAL_PREF = 5;
    private static final int COMMUNITIES = 8;
    private static final int EXTENDED_COMMUNITIES = 16;
    private static final int AS4_PATH = 17;
    private static final int LARGE_COMMUNITIES = 32;

    private static final byte IGP = 0;
    private static final byte AS_SEQUENCE = 2;
    private static final short LINK_BANDWIDTH = 0x4004;
    private static final float BYTES_PER_MEGABIT = 125_000;

    /** Leaves room for the header, the longest MP_REACH_NLRI and one prefix. */
    private static final int MOST_BYTES = Wire.MOST_BYTES - 96;

    private static final int MOST_BYTES_BESIDE_COMMUNITIES = 320;
    private static final int LARGE_COMMUNITY_BYTES = 12;

    /** Nothing if the attributes are too long for any message. */
    Optional<Path> encode(Family family, IpAddress nextHop, Attributes attributes) {
        List<Community> communities = attributes.communities();
        ByteBuffer to = ByteBuffer.allocate(MOST_BYTES_BESIDE_COMMUNITIES + communities.size() * LARGE_COMMUNITY_BYTES);
        // Routers balance only among routes of equal ORIGIN, and MetalLB's is IGP.
        put(to, TRANSITIVE, ORIGIN, () -> to.put(IGP));
        put(to, TRANSITIVE, AS_PATH, () -> putAsPath(to, attributes, fourByteAs));
        if (Path.isClassic(family, nextHop)) {
            put(to, TRANSITIVE, NEXT_HOP, () -> nextHop.writeTo(to));
        }
        attributes.med().ifPresent(med -> put(to, OPTIONAL, MULTI_EXIT_DISC, () -> to.putInt((int) med)));
        // §5.1.5: never to an external peer. Junos complains of it.
        if (internal) {
            put(to, TRANSITIVE, LOCAL_PREF, () -> to.putInt((int) attributes.localPref()));
        }
        putCommunities(to, communities, false);
        if (attributes.megabits() != 0) {
            put(
                    to,
                    OPTIONAL | TRANSITIVE,
                    EXTENDED_COMMUNITIES,
                    () -> to.putShort(LINK_BANDWIDTH)
                            .putShort(localAs.inTwoBytes())
                            .putFloat((float) attributes.megabits() * BYTES_PER_MEGABIT));
        }
        // RFC 6793 §4.2.2: an old peer passes on the real path without reading it.
        if (!internal && !fourByteAs && localAs.needsFourBytes()) {
            put(to, OPTIONAL | TRANSITIVE, AS4_PATH, () -> putAsPath(to, attributes, true));
        }
        putCommunities(to, communities, true);
        return to.position() > MOST_BYTES
                ? Optional.empty()
                : Optional.of(new Path(family, nextHop, ByteBuffer.wrap(Arrays.copyOf(to.array(), to.position()))));
    }

    private void putAsPath(ByteBuffer to, Attributes attributes, boolean wide) {
        if (internal) {
            return;
        }
        int length = 1 + attributes.prepends();
        to.put(AS_SEQUENCE).put((byte) length);
        for (int i = 0; i < length; i++) {
            if (wide) {
                to.putInt((int) localAs.value());
            } else {
                to.putShort(localAs.inTwoBytes());
            }
        }
    }

    private static void putCommunities(ByteBuffer to, List<Community> all, boolean large) {
        List<Long> parts = all.stream()
                .filter(community -> community.isLarge() == large)
                .flatMap(community -> community.parts().stream())
                .toList();
        if (parts.isEmpty()) {
            return;
        }
        boolean extended = parts.size() * (large ? Integer.BYTES : Short.BYTES) > 0xFF;
        Consumer<Long> putPart = large ? part -> to.putInt(part.intValue()) : part -> to.putShort(part.shortValue());
        int flags = OPTIONAL | TRANSITIVE | (extended ? EXTENDED_LENGTH : 0);
        put(to, flags, large ? LARGE_COMMUNITIES : COMMUNITIES, () -> parts.forEach(putPart));
    }

    /** For the multiprotocol attributes, whose length is known only once they are written. */
    static void putLongOptional(ByteBuffer to, int type, Runnable value) {
        put(to, OPTIONAL | EXTENDED_LENGTH, type, value);
    }

    private static void put(ByteBuffer to, int flags, int type, Runnable value) {
        to.put((byte) flags).put((byte) type);
        if ((flags & EXTENDED_LENGTH) != 0) {
            Wire.counted16(to, value);
        } else {
            Wire.counted8(to, value);
        }
    }
}
