package dev.foghorn.core.election;

import dev.foghorn.core.address.IpAddress;
import java.util.List;
import java.util.Map;

/** What the plan holds for one Service that has an address, before sharing is taken into account. */
sealed interface Prospect {
    /**
     * An advertisement covers it, and it has endpoints.
     *
     * @param addresses in the order of its status
     * @param candidates empty if no node qualifies
     */
    record Wanted(List<IpAddress> addresses, Audience audience, Map<String, Candidate> candidates)
            implements Prospect {}

    record Unwanted(Silence why) implements Prospect {}
}
