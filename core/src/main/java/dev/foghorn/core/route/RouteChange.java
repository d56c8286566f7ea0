package dev.foghorn.core.route;

import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.cluster.ServiceKey;
import java.util.Map;
import java.util.Set;

/**
 * The difference between one plan and the next.
 *
 * @param routes for each prefix that changed, what each peer is now due, by the peer's name; empty if none is
 * @param services those whose peers changed
 * @param begun those of them that had none before
 */
public record RouteChange(
        Map<Prefix, Map<String, Attributes>> routes, Set<ServiceKey> services, Set<ServiceKey> begun) {}
