package dev.foghorn.protocol.liveness;

import dev.foghorn.core.address.IpAddress;

/**
 * What a speaker says of one address.
 *
 * @param term one more than that of the holder that it took the address from. Clients follow the latest announcement,
 *     so of two holders the later should stay.
 */
public record Claim(IpAddress address, Kind kind, int term) {
    /** Weakest first. */
    public enum Kind {
        /** Not held, and nobody has taken its place. */
        RELEASED,
        /** Given up to a rival, who should announce again, since some clients may have followed the loser. */
        CEDED,
        /** Still answered, but a better node is welcome to it. */
        OFFERED,
        /** Taken with no witness to the holder's death. */
        PROVISIONAL,
        HELD;

        public boolean answers() {
            return compareTo(OFFERED) >= 0;
        }
    }
}
