package dev.foghorn.protocol.liveness;

import dev.foghorn.core.link.Link;
import java.util.List;
import java.util.Optional;

/**
 * A page of a speaker's {@link Journal}: all that changed after version {@code from}, up to version {@code to}.
 *
 * @param first whether nothing before {@code from} counts any longer
 */
record Update(boolean first, long from, long to, Optional<List<Link>> links, List<Claim> claims) {}
