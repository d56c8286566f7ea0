package dev.foghorn.core.bgp;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What the configuration says of a route. Its session adds the AS path and the next hop.
 *
 * @param prepends how many more times than once our AS appears in the path
 * @param megabits the link bandwidth per second; 0 for none
 */
public record Attributes(long localPref, List<Community> communities, int prepends, OptionalLong med, long megabits) {
    public static final long USUAL_LOCAL_PREF = 100;
    public static final Attributes PLAIN = new Attributes(USUAL_LOCAL_PREF, List.of(), 0, OptionalLong.empty(), 0);

    public Attributes {
        communities = communities.stream().distinct().sorted().toList();
    }

    /** For a prefix that two advertisements yield: all the communities, and the larger of each number. */
    public Attributes merge(Attributes other) {
        return equals(other)
                ? this
                : new Attributes(
                        Math.max(localPref, other.localPref),
                        Stream.concat(communities.stream(), other.communities.stream())
                                .toList(),
                        Math.max(prepends, other.prepends),
                        med.orElse(-1) > other.med.orElse(-1) ? med : other.med,
                        Math.max(megabits, other.megabits));
    }

    public Attributes withMegabits(long bandwidth) {
        return bandwidth == megabits ? this : new Attributes(localPref, communities, prepends, med, bandwidth);
    }
}
