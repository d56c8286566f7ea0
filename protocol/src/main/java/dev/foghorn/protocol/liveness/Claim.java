package dev.foghorn.protocol.liveness;

import dev.foghorn.core.address.IpAddress;

/**
 * What a speaker says of one address.
 *
 * @param term when it took the address, in seconds, but always later than the term of the holder before it. Clients
 *     follow the latest announcement, so of two holders the later should stay.
 */
public record Claim(IpAddress address, Kind kind, long term) {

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
            return this != RELEASED && this != CEDED;
        }
    }
}
