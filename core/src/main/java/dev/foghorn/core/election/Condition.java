package dev.foghorn.core.election;

import dev.foghorn.core.link.Link;
import java.util.List;

/** How a node with a live speaker is doing, whatever the address. */
public record Condition(List<Link> links, ProxyHealth proxy, boolean draining) {}
