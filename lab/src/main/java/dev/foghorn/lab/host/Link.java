package dev.foghorn.lab.host;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;

/** A host's interface, and its cable to a switch. */
public record Link(Host host, String name, Mac mac, Segment segment) {
    /** The host's address on this segment. */
    public IpAddress address(Family family) {
        return segment.addressOf(host.number(), family);
    }

    /** The address that the kernel derives from the MAC (RFC 4291, appendix A). */
    public IpAddress linkLocal() {
        long flipped = mac.bits() ^ 0x0200_0000_0000L;
        return new IpAddress(
                Family.IPV6, 0xFE80L << 48, (flipped >> 24 << 40) | 0xFFFE_000000L | (flipped & 0xFF_FFFF));
    }

    /** The name of the switch's end. */
    public String port() {
        return host.name() + "-" + name;
    }

    /** Frames vanish both ways, but the carrier stays up, so nobody is told. */
    public void cut() {
        setPort("nomaster");
        host.repairs().add(this::reconnect);
    }

    public void reconnect() {
        setPort("master " + segment.name());
    }

    public void loseCarrier() {
        setPort("down");
        host.repairs().add(this::regainCarrier);
    }

    public void regainCarrier() {
        setPort("up");
    }

    void create() {
        segment.run("ip link add %s master %s up type veth peer name %s address %s netns %s"
                .formatted(port(), segment.name(), name, mac, host.name()));
        host.repairs().add(() -> segment.run("ip link delete " + port()));
    }

    void putAddressesOn(String device) {
        host.run("ip address add %s/16 dev %s; ip address add %s/64 dev %s"
                .formatted(address(Family.IPV4), device, address(Family.IPV6), device));
    }

    private void setPort(String setting) {
        segment.run("ip link set %s %s".formatted(port(), setting));
    }

    @Override
    public String toString() {
        return port();
    }
}
