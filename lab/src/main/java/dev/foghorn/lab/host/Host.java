package dev.foghorn.lab.host;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A machine, with {@code eth0} on a segment. Its number ends its addresses and its MACs. */
public class Host {
    private static final String KERNEL_SETTINGS = """
            ip link set lo up
            cd /proc/sys/net
            echo 1 | tee ipv4/ip_forward ipv6/conf/all/forwarding ipv6/conf/default/keep_addr_on_down
            echo 0 | tee ipv6/conf/default/accept_dad ipv4/conf/*/send_redirects ipv4/conf/*/rp_filter
            """;

    private final Namespace namespace;
    private final int number;
    private final Repairs repairs;
    private final List<Link> links = new ArrayList<>();
    private int macsGiven;

    public Host(String name, int number, Segment segment) {
        this(createdUntilRepair(name, segment.repairs()), number, segment);
    }

    private Host(Namespace namespace, int number, Segment segment) {
        this.namespace = namespace;
        this.number = number;
        this.repairs = segment.repairs();
        run(KERNEL_SETTINGS);
        addLink("eth0", segment);
    }

    /** The host that this JVM is on: sockets opened in the ordinary way are its sockets. */
    public static Host ofThisProcess(String name, int number, Segment segment) {
        return new Host(Namespace.ofThisProcess(name), number, segment);
    }

    private static Namespace createdUntilRepair(String name, Repairs repairs) {
        var namespace = Namespace.create(name);
        repairs.add(namespace::delete);
        return namespace;
    }

    public final String name() {
        return namespace.name();
    }

    public final IpAddress address(Family family) {
        return eth0().address(family);
    }

    public final Mac mac() {
        return eth0().mac();
    }

    public final Link eth0() {
        return links.getFirst();
    }

    public final List<Link> links() {
        return List.copyOf(links);
    }

    public final Link link(String name) {
        return links.stream()
                .filter(link -> link.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("%s has no %s".formatted(this, name)));
    }

    /** The first link to a segment gets the host's addresses there, and any further one gets none. */
    public final Link addLink(String name, Segment segment) {
        var link = new Link(this, name, nextMac(), segment);
        link.create();
        if (links.stream().noneMatch(other -> other.segment().equals(segment))) {
            link.putAddressesOn(name);
        }
        run("ip link set %s up".formatted(name));
        links.add(link);
        repairs.add(() -> links.remove(link));
        return link;
    }

    /** Makes added links the members of a bridge, which takes over their addresses. Returns the bridge's own MAC. */
    public final Mac addBridge(String name, Link... members) {
        Mac mac = nextMac();
        run("ip link add %s address %s up type bridge forward_delay 0".formatted(name, mac));
        repairs.add(() -> run("ip link delete " + name));
        for (Link member : members) {
            run("ip address flush dev %1$s scope global; ip link set %1$s master %2$s".formatted(member.name(), name));
            member.putAddressesOn(name);
        }
        return mac;
    }

    /** Cuts every link, without a word to anyone. */
    public final void cut() {
        links.forEach(Link::cut);
    }

    public final void reconnect() {
        links.forEach(Link::reconnect);
    }

    /** Drops arriving packets that match an nftables expression, such as {@code udp dport 7946}. */
    public final Fault dropIncoming(String match) {
        return new Fault(this, "inet", "input", match);
    }

    public final Fault dropOutgoing(String match) {
        return new Fault(this, "inet", "output", match);
    }

    public final Fault dropForwarded(String match) {
        return new Fault(this, "inet", "forward", match);
    }

    /** Drops frames before even a packet socket sees them, as in {@code numgen random mod 100 < 5}. */
    public final Fault dropFrames(String link, String match) {
        return new Fault(this, "netdev", "ingress device " + link, match);
    }

    /** Empties the ARP and NDP caches. */
    public final void forgetNeighbors() {
        run("ip neighbor flush all");
    }

    /** Runs a shell script on this host, and returns what it printed. */
    public final String run(String script) {
        return namespace.run(script);
    }

    /** The sockets that the opener opens belong to this host. */
    public final <T> T open(Callable<T> opener) {
        return namespace.open(opener);
    }

    public final Namespace namespace() {
        return namespace;
    }

    /** Where to note how to undo a change made with {@link #run}. */
    public final Repairs repairs() {
        return repairs;
    }

    final int number() {
        return number;
    }

    private Mac nextMac() {
        return new Mac(0x0200_0000_0000L | (long) macsGiven++ << Byte.SIZE | number);
    }

    @Override
    public final String toString() {
        return name();
    }
}
