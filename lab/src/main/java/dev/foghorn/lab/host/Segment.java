package dev.foghorn.lab.host;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;

/** One switch. Segment <i>n</i> carries 10.<i>n</i>.0.0/16 and 2001:db8:<i>n</i>::/64. */
public final class Segment {
    private static final String PLAIN_SWITCH = "forward_delay 0 mcast_snooping 0 mcast_querier 0 ageing_time 30000";

    private final String name;
    private final int number;
    private final Namespace switches;
    private final Repairs repairs;

    Segment(String name, int number, Namespace switches, Repairs repairs) {
        this.name = name;
        this.number = number;
        this.switches = switches;
        this.repairs = repairs;
        run("ip link add %s up type bridge %s".formatted(name, PLAIN_SWITCH));
        repairs.add(() -> run("ip link delete " + name));
    }

    /** Sets snooping, the querier or ageing, in the words of {@code ip link set type bridge}. */
    public void configure(String options) {
        String set = "ip link set %s type bridge ".formatted(name);
        run(set + options);
        repairs.add(() -> run(set + PLAIN_SWITCH));
    }

    /** Runs a script beside the switch, where the port for a host's link is called {@link Link#port()}. */
    public String run(String script) {
        return switches.run(script);
    }

    public String name() {
        return name;
    }

    IpAddress addressOf(int host, Family family) {
        return IpAddress.of(
                switch (family) {
                    case IPV4 -> "10.%d.0.%d".formatted(number, host);
                    case IPV6 -> "2001:db8:%d::%d".formatted(number, host);
                });
    }

    Repairs repairs() {
        return repairs;
    }
}
