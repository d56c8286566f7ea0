package dev.foghorn.core.link;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import java.util.List;
import java.util.Set;

/**
 * A link as other speakers know it.
 *
 * @param families those that it can announce
 * @param subnets a few of its addresses, never link-local ones
 */
public record Link(String name, Mac mac, State state, Set<Family> families, List<LinkAddress> subnets) {
    public enum State {
        UP,
        /** It works again, but failed too recently to be trusted with more addresses. */
        RECOVERING,
        /** It had carrier, and has none now. */
        LOST,
        /** It has no carrier, which is no news: it never had any, or it is a bridge with nothing plugged in. */
        IDLE
    }

    public boolean works() {
        return state == State.UP || state == State.RECOVERING;
    }

    public boolean canAnnounce(IpAddress address) {
        return works() && families.contains(address.family());
    }

    /** Whether the address lies in one of its subnets. */
    public boolean reaches(IpAddress address) {
        for (LinkAddress subnet : subnets) {
            if (subnet.reaches(address)) {
                return true;
            }
        }
        return false;
    }

    public boolean sharesSubnetWith(Link other) {
        return other.subnets.stream().anyMatch(subnet -> reaches(subnet.address()));
    }
}
