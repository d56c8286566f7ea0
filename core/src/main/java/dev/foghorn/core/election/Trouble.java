package dev.foghorn.core.election;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.link.Link;
import java.util.List;

/** What speaks against a node holding an address, mildest first. */
public enum Trouble {
    NONE,
    DRAINING,
    /** Not yet to be trusted with a further address, but no cause to take one away. */
    UNSTEADY,
    /** It can announce the address, but clients are unlikely to be served. */
    BROKEN,
    /** It cannot announce the address at all. */
    NO_LINK;

    static Trouble withProxy(ProxyHealth proxy) {
        return switch (proxy) {
            case UNKNOWN, PASSING -> NONE;
            case FAILING -> UNSTEADY;
            case FAILED -> BROKEN;
        };
    }

    /** A node that has a link for only some of the addresses is better than nobody. */
    static Trouble withLinks(List<IpAddress> addresses, List<Link> links, Interfaces allowed) {
        Trouble worst = NONE;
        boolean announcesAny = false;
        for (IpAddress address : addresses) {
            Trouble trouble = withLinks(address, links, allowed);
            announcesAny |= trouble != NO_LINK;
            worst = worst.orWorse(trouble == NO_LINK ? BROKEN : trouble);
        }
        return announcesAny ? worst : NO_LINK;
    }

    /**
     * A node with two networks can always announce on one of them, even when the clients are on the other. So a link in
     * the address's subnet decides alone, and failing that, the loss of any link counts that has an address or that the advertisement names. A Pod's or a VM's link has neither.
     */
    private static Trouble withLinks(IpAddress address, List<Link> links, Interfaces allowed) {
        Trouble inSubnet = NO_LINK;
        Trouble elsewhere = NONE;
        boolean announces = false;
        for (Link link : links) {
            if (!allowed.allow(link.name()) || (link.works() && !link.canAnnounce(address))) {
                continue;
            }
            announces |= link.works();
            Trouble trouble = switch (link.state()) {
                case UP -> NONE;
                case RECOVERING -> UNSTEADY;
                case LOST, IDLE -> BROKEN;
            };
            if (link.reaches(address)) {
                inSubnet = trouble.compareTo(inSubnet) < 0 ? trouble : inSubnet;
            } else if (link.state() != Link.State.IDLE
                    && !(link.subnets().isEmpty() && allowed.names().isEmpty())) {
                elsewhere = elsewhere.orWorse(trouble);
            }
        }
        return !announces ? NO_LINK : inSubnet != NO_LINK ? inSubnet : elsewhere;
    }

    Trouble orWorse(Trouble other) {
        return other.compareTo(this) > 0 ? other : this;
    }
}
