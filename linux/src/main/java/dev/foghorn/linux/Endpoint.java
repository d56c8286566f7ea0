package dev.foghorn.linux;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** An address and port, and its form as a {@code sockaddr_in} or {@code sockaddr_in6}. */
public record Endpoint(IpAddress address, int port) {
    static final int MAX_BYTES = 28;
    static final int AF_INET = 2;
    static final int AF_INET6 = 10;

    static int domain(Family family) {
        return family == Family.IPV4 ? AF_INET : AF_INET6;
    }

    /** Overwrites the buffer, and leaves it ready to pass to the kernel. */
    ByteBuffer writeTo(ByteBuffer to) {
        to.clear().order(ByteOrder.nativeOrder()).putShort((short) domain(address.family()));
        to.order(ByteOrder.BIG_ENDIAN).putShort((short) port);
        return switch (address.family()) {
            case IPV4 -> address.writeTo(to).putLong(0).flip();
            case IPV6 -> address.writeTo(to.putInt(0)).putInt(0).flip();
        };
    }

    static Endpoint read(Family family, ByteBuffer from) {
        int port = Short.toUnsignedInt(from.order(ByteOrder.BIG_ENDIAN).getShort(2));
        return new Endpoint(IpAddress.read(family, from.position(family == Family.IPV4 ? 4 : 8)), port);
    }

    @Override
    public String toString() {
        return (address.family() == Family.IPV4 ? address.toString() : "[" + address + "]") + ":" + port;
    }
}
