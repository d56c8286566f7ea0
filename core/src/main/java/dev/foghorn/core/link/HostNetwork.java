package dev.foghorn.core.link;

import dev.foghorn.core.address.IpAddress;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What a speaker needs to know of its host's network. */
public record HostNetwork(List<HostLink> links, Optional<IpAddress> gateway) {
    public HostNetwork keeping(Predicate<HostLink> wanted) {
        return new HostNetwork(links.stream().filter(wanted).toList(), gateway);
    }
}
