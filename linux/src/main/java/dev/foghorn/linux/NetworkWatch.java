package dev.foghorn.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.core.link.HostLink.Trait;
import dev.foghorn.core.link.HostNetwork;
import dev.foghorn.core.link.LinkAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * This host's Ethernet links, their addresses and the default gateway. A notification says only that it is time to read
 * them all again, so one that is lost or out of order does no harm.
 */
public final class NetworkWatch implements AutoCloseable {
    private static final int RTMGRP_LINK_AND_ADDRESSES = 0x1 | 0x10 | 0x100;
    private static final int RTM_GETLINK = 18;
    private static final int RTM_GETADDR = 22;
    private static final int RTM_GETROUTE = 26;
    private static final int IFINFOMSG_BYTES = 16;
    private static final int IFADDRMSG_BYTES = 8;
    private static final int RTMSG_BYTES = 12;

    private static final int ARPHRD_ETHER = 1;
    private static final int IFF_BROADCAST = 0x2;
    private static final int IFF_NOARP = 0x80;
    private static final int IFF_UP_RUNNING_LOWER_UP = 0x1 | 0x40 | 0x10000;
    private static final int IFLA_ADDRESS = 1;
    private static final int IFLA_IFNAME = 3;
    private static final int IFLA_MASTER = 10;
    private static final int IFLA_LINKINFO = 18;
    private static final int IFLA_INFO_KIND = 1;
    private static final int IFA_ADDRESS = 1;
    private static final int IFA_LOCAL = 2;
    private static final int IFA_F_DADFAILED = 0x08;
    private static final short RTA_DST = 1;
    private static final int RTA_GATEWAY = 5;

    private final NetlinkSocket notifications;
    private final NetlinkSocket requests;

    public NetworkWatch() throws SystemCallException {
        notifications = NetlinkSocket.forNotifications(RTMGRP_LINK_AND_ADDRESSES);
        requests = NetlinkSocket.forRequests();
    }

    /** Calls back on the loop whenever a link or an address may have changed. */
    public void notifyOn(EventLoop loop, Runnable changed) {
        loop.watch(notifications, () -> {
            notifications.drain();
            changed.run();
        });
    }

    /** Reads again if something changed while it was being read. */
    public HostNetwork read(Family gatewayFamily) throws SystemCallException {
        while (true) {
            var addresses = new HashMap<Integer, List<LinkAddress>>();
            var links = new ArrayList<HostLink>();
            if (requests.dump(
                            RTM_GETADDR,
                            IFADDRMSG_BYTES,
                            body -> address(body)
                                    .ifPresent(address -> addresses
                                            .computeIfAbsent(body.getInt(4), _ -> new ArrayList<>())
                                            .add(address)))
                    && requests.dump(
                            RTM_GETLINK,
                            IFINFOMSG_BYTES,
                            body -> link(body, addresses).ifPresent(links::add))) {
                return new HostNetwork(List.copyOf(links), gateway(gatewayFamily));
            }
        }
    }

    private static Optional<LinkAddress> address(ByteBuffer body) {
        int domain = body.get(0);
        if ((domain != Endpoint.AF_INET && domain != Endpoint.AF_INET6) || (body.get(2) & IFA_F_DADFAILED) != 0) {
            return Optional.empty();
        }
        Family family = domain == Endpoint.AF_INET ? Family.IPV4 : Family.IPV6;
        Map<Integer, ByteBuffer> attributes = NetlinkSocket.attributes(body, IFADDRMSG_BYTES);
        // With a peer address, IFA_ADDRESS is the far end's.
        return Optional.ofNullable(attributes.get(attributes.containsKey(IFA_LOCAL) ? IFA_LOCAL : IFA_ADDRESS))
                .map(bytes -> new LinkAddress(IpAddress.read(family, bytes), Byte.toUnsignedInt(body.get(1))));
    }

    private static Optional<HostLink> link(ByteBuffer body, Map<Integer, List<LinkAddress>> addresses) {
        Map<Integer, ByteBuffer> attributes = NetlinkSocket.attributes(body, IFINFOMSG_BYTES);
        ByteBuffer mac = attributes.get(IFLA_ADDRESS);
        ByteBuffer name = attributes.get(IFLA_IFNAME);
        if (body.getShort(2) != ARPHRD_ETHER || mac == null || name == null) {
            return Optional.empty();
        }
        int index = body.getInt(4);
        return Optional.of(new HostLink(
                index,
                text(name),
                Mac.read(mac),
                traits(body.getInt(8), attributes),
                List.copyOf(addresses.getOrDefault(index, List.of()))));
    }

    private static Set<Trait> traits(int flags, Map<Integer, ByteBuffer> attributes) {
        ByteBuffer info = attributes.get(IFLA_LINKINFO);
        ByteBuffer kind =
                info == null ? null : NetlinkSocket.attributes(info, 0).get(IFLA_INFO_KIND);
        var traits = EnumSet.allOf(Trait.class);
        traits.removeIf(trait -> !switch (trait) {
            case RUNNING -> (flags & IFF_UP_RUNNING_LOWER_UP) == IFF_UP_RUNNING_LOWER_UP;
            case BROADCAST -> (flags & IFF_BROADCAST) != 0;
            case NO_ARP -> (flags & IFF_NOARP) != 0;
            case MEMBER -> attributes.containsKey(IFLA_MASTER);
            case BRIDGE -> kind != null && text(kind).equals("bridge");
        });
        return Set.copyOf(traits);
    }

    /** Asks how a far address would be reached. Nothing is sent to it, and no routing table has to be listed. */
    private Optional<IpAddress> gateway(Family family) throws SystemCallException {
        IpAddress far = IpAddress.of(family == Family.IPV4 ? "203.0.113.255" : "2001:db8:ffff::ffff");
        ByteBuffer route = ByteBuffer.allocate(RTMSG_BYTES + 4 + family.bytes()).order(ByteOrder.nativeOrder());
        route.put((byte) Endpoint.domain(family)).put((byte) family.bits()).position(RTMSG_BYTES);
        route.putShort((short) (4 + family.bytes())).putShort(RTA_DST).put(far.toBytes());
        var found = new ArrayList<IpAddress>();
        requests.ask(RTM_GETROUTE, route.flip(), body -> {
            ByteBuffer gateway = NetlinkSocket.attributes(body, RTMSG_BYTES).get(RTA_GATEWAY);
            if (gateway != null) {
                found.add(IpAddress.read(family, gateway));
            }
        });
        return found.stream().findFirst();
    }

    private static String text(ByteBuffer terminated) {
        return UTF_8.decode(terminated.slice(0, terminated.limit() - 1)).toString();
    }

    @Override
    public void close() {
        notifications.close();
        requests.close();
    }
}
