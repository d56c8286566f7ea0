package dev.foghorn.core.route;

import dev.foghorn.core.address.Prefix;
import dev.foghorn.core.bgp.Attributes;
import dev.foghorn.core.config.BgpAdvertisement;

/**
 * One advertisement's part in one Service's routes.
 *
 * @param endpoints how much of the Service's traffic this node should draw
 */
public record Offer(Prefix prefix, BgpAdvertisement advertisement, int endpoints) {
    Attributes attributes() {
        Attributes ofOneEndpoint = advertisement.attributes();
        return ofOneEndpoint.withMegabits(ofOneEndpoint.megabits() * endpoints);
    }
}
