package dev.foghorn.core.bgp;

import java.util.Optional;

/** Which AS a peer may be in. */
public sealed interface PeerAs {
    record Exactly(Asn asn) implements PeerAs {}

    record Internal() implements PeerAs {}

    record External() implements PeerAs {}

    /** Why a peer that shows this AS is refused, if it is. */
    default Optional<String> objection(Asn theirs, Asn ours) {
        String wanted = switch (this) {
            case Exactly(Asn asn) -> theirs.equals(asn) ? null : "not " + asn.value();
            case Internal() -> theirs.equals(ours) ? null : "but dynamicASN is internal and we are " + ours;
            case External() -> theirs.equals(ours) ? "like us, but dynamicASN is external" : null;
        };
        return Optional.ofNullable(wanted).map(why -> "the peer is " + theirs + ", " + why);
    }
}
