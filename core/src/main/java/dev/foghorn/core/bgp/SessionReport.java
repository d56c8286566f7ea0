package dev.foghorn.core.bgp;

import dev.foghorn.core.address.Family;
import java.util.List;
import java.util.Optional;

/**
 * What a speaker publishes about one session. A failed attempt to connect leaves it as it was, unless the reason is
 * new, so a dead router causes no stream of writes.
 *
 * @param address empty while an unnumbered peer has not been heard
 * @param agreed present while the session is established
 * @param bfd the state of its BFD session; empty if it has none
 * @param lastError why it last failed, in plain words; empty if it never has
 * @param warnings what is amiss although the session may be up
 */
public record SessionReport(
        String peer, String address, Optional<Agreed> agreed, String bfd, String lastError, List<String> warnings) {

    /** What the two ends settled on, and how many prefixes the peer has been sent. */
    public record Agreed(
            int holdSeconds, int keepaliveSeconds, List<Family> families, boolean gracefulRestart, int prefixes) {}
}
