package dev.foghorn.protocol.bgp;

import static dev.foghorn.protocol.time.Nanos.NEVER;

import java.nio.ByteBuffer;

/** The bytes that the connection has not taken yet, and how long it has been refusing them. */
final class Outbox {
    private static final int BYTES = 4 * Wire.MOST_BYTES;
    /** A NOTIFICATION must fit behind whatever is waiting. */
    private static final int RESERVED_BYTES = 512;

    private final ByteBuffer bytes = ByteBuffer.allocate(BYTES + RESERVED_BYTES);
    private final Transport transport;
    private long stuckSince = NEVER;

    Outbox(Transport transport) {
        this.transport = transport;
    }

    boolean isEmpty() {
        return bytes.position() == 0;
    }

    long stuckSince() {
        return stuckSince;
    }

    void add(BgpMessage message) {
        BgpCodec.encode(message, bytes);
    }

    void addUpdatesFrom(AdjRibOut rib) {
        rib.writeTo(bytes.limit(BYTES));
        bytes.limit(bytes.capacity());
    }

    void flush(long now) {
        if (!isEmpty()) {
            transport.send(bytes.flip());
            stuckSince = !bytes.hasRemaining() ? NEVER : bytes.position() > 0 ? now : Math.min(stuckSince, now);
            bytes.compact();
        }
    }

    void clear() {
        bytes.clear();
        stuckSince = NEVER;
    }
}
