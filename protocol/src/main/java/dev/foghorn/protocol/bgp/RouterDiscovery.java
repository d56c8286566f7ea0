package dev.foghorn.protocol.bgp;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.protocol.time.Nanos;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Finds the router at the other end of an unnumbered link, and lets it find us. Each learns the other's link-local
 * address from its Router Advertisements (RFC 4861 §4.2). Messages start at the ICMPv6 header.
 */
public final class RouterDiscovery {
    public static final int ADVERTISEMENT = 134;
    private static final int SOLICITATION = 133;
    private static final int ADVERTISEMENT_BYTES = 16;
    private static final int SOLICITATION_BYTES = 8;
    private static final int FROM_THIS_LINK = 255;

    // §6.2.1 and §10 allow neither message much more often.
    private static final long INTERVAL = Nanos.seconds(4);

    private static final IpAddress ALL_NODES = IpAddress.of("ff02::1");
    private static final IpAddress ALL_ROUTERS = IpAddress.of("ff02::2");

    private Optional<IpAddress> router = Optional.empty();
    private long sendAt = LONG_AGO;

    /** The last router that was heard. */
    public Optional<IpAddress> router() {
        return router;
    }

    /** Returns whether this is a valid advertisement (§6.1.2) from a router other than the last. */
    public boolean heard(ByteBuffer message, IpAddress sender, int hopLimit) {
        boolean isNews = message.remaining() >= ADVERTISEMENT_BYTES
                && message.getShort(message.position()) == (short) (ADVERTISEMENT << Byte.SIZE)
                && hopLimit == FROM_THIS_LINK
                && sender.isIpv6LinkLocal()
                && !router.equals(Optional.of(sender));
        if (isNews) {
            router = Optional.of(sender);
        }
        return isNews;
    }

    /** Sends what is due, leaving the checksum to the kernel, and returns when to be called next. */
    public long advance(boolean searching, BiConsumer<ByteBuffer, IpAddress> send, long now) {
        if (now >= sendAt) {
            // Every field is 0, the router lifetime too, so that nobody takes this node for a default router.
            send.accept(ByteBuffer.allocate(ADVERTISEMENT_BYTES).put(0, (byte) ADVERTISEMENT), ALL_NODES);
            if (searching) {
                send.accept(ByteBuffer.allocate(SOLICITATION_BYTES).put(0, (byte) SOLICITATION), ALL_ROUTERS);
            }
            sendAt = now + INTERVAL;
        }
        return sendAt;
    }
}
