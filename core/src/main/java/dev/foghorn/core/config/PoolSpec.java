package dev.foghorn.core.config;

import java.util.List;
import java.util.Optional;

/** An IPAddressPool as it was written. */
public record PoolSpec(
        Metadata metadata, List<String> addresses, boolean autoAssign, boolean avoidBuggyIps, Optional<Pinning> pinning)
        implements ConfigObject {}
