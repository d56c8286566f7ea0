package dev.foghorn.protocol.bgp;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.SessionSettings;

/** Puts a peer's reasons for hanging up into words that say what to check. */
final class Excuses {
    private Excuses() {}

    static String of(Notification notification, SessionSettings settings, IpAddress local) {
        String said = "the peer ended the session: " + notification.describe();
        if (notification.is(Cause.BAD_PEER_AS)) {
            return said + "; it does not expect us to be " + settings.localAs();
        }
        return notification.is(Cause.REJECTED) || notification.is(Cause.COLLISION)
                ? said + "; " + unwelcome(local)
                : said;
    }

    /** Routers give no reason for closing a connection that they do not want. */
    static String beforeOpen(IpAddress local) {
        return "the peer closed the connection without an OPEN; " + unwelcome(local);
    }

    /** Segments with the wrong signature are dropped in silence (RFC 2385 §2). */
    static String noAnswer(SessionSettings settings) {
        return "the peer does not answer; check its address, any firewall, and whether it "
                + (settings.password().isSet() ? "has the same password" : "expects a password");
    }

    private static String unwelcome(IpAddress local) {
        return "either " + local + " is not one of its neighbors, or this is a collision with another BGP speaker"
                + " on this node, such as Calico, which holds the session from that address";
    }
}
