package dev.foghorn.protocol.bgp;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.Asn;
import java.util.Optional;

/** A message of RFC 4271 §4, or a route refresh. */
sealed interface BgpMessage
        permits BgpMessage.Open, BgpMessage.Keepalive, BgpMessage.Update, BgpMessage.RouteRefresh, Notification {
    /** The AS number is the real one, even where the wire has it in a capability. */
    record Open(Asn asn, int holdSeconds, IpAddress id, Capabilities offers) implements BgpMessage {}

    record Keepalive() implements BgpMessage {}

    /** One that we received, with its routes discarded. {@link UpdateEncoder} writes those that we send. */
    record Update() implements BgpMessage {}

    /** The family is absent if it is one that we do not speak. */
    record RouteRefresh(Optional<Family> family) implements BgpMessage {}
}
