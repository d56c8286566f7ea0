package dev.foghorn.linux;

import dev.foghorn.core.address.IpAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One link's memberships of IPv6 multicast groups. The kernel opens the card's filter for them and reports them by
 * MLD, so that switches forward them to us.
 *
 * <p>net.core.optmem_max bounds the groups of one socket, to a few hundred on older kernels, so they are spread over
 * as many sockets as it takes.
 */
public final class MulticastGroups implements AutoCloseable {
    private static final int IPPROTO_IPV6 = 41;
    private static final int IPV6_JOIN_GROUP = 20;
    private static final int IPV6_LEAVE_GROUP = 21;

    private final int linkIndex;
    private final List<Socket> sockets = new ArrayList<>();
    private final Map<IpAddress, Socket> joined = new HashMap<>();
    private final ByteBuffer request = Libc.struct(20);

    public MulticastGroups(int linkIndex) {
        this.linkIndex = linkIndex;
    }

    public Set<IpAddress> joined() {
        return Collections.unmodifiableSet(joined.keySet());
    }

    public void join(IpAddress group) throws SystemCallException {
        if (joined.containsKey(group)) {
            return;
        }
        for (Socket socket : sockets.reversed()) {
            try {
                join(socket, group);
                return;
            } catch (SystemCallException refused) {
                if (!refused.outOfSocketMemory()) {
                    throw refused;
                }
            }
        }
        var fresh = new Socket("a socket for multicast groups", Endpoint.AF_INET6, Socket.SOCK_DGRAM, 0);
        fresh.setUp(() -> join(fresh, group));
        sockets.add(fresh);
    }

    private void join(Socket socket, IpAddress group) throws SystemCallException {
        socket.set("join a multicast group", IPPROTO_IPV6, IPV6_JOIN_GROUP, request(group));
        joined.put(group, socket);
    }

    public void leave(IpAddress group) throws SystemCallException {
        Socket socket = joined.remove(group);
        if (socket != null) {
            socket.set("leave a multicast group", IPPROTO_IPV6, IPV6_LEAVE_GROUP, request(group));
        }
    }

    private ByteBuffer request(IpAddress group) {
        group.writeTo(request.clear().order(ByteOrder.BIG_ENDIAN));
        return request.order(ByteOrder.nativeOrder()).putInt(linkIndex).flip();
    }

    @Override
    public void close() {
        sockets.forEach(Socket::close);
        sockets.clear();
        joined.clear();
    }
}
