package dev.foghorn.core.route;

import dev.foghorn.core.election.Roster;
import dev.foghorn.core.election.Verdict;
import java.util.List;

/** What one node does about one Service. */
public sealed interface Routing {
    /** The peers are those that are due any of the offers, by name and in order. */
    record Advertised(List<Offer> offers, List<String> peers) implements Routing {}

    /** Two advertisements select the Service by its labels, and disagree. */
    record LocalPrefConflict(String one, String other) implements Routing {}

    record Barred(Verdict verdict) implements Routing {}

    enum Withheld implements Routing {
        NO_ADDRESS("it has no address in an IPAddressPool"),
        NO_ADVERTISEMENT(
                "no BGPAdvertisement in force for this Service selects the node; check spec.nodeSelectors and the ConfigurationState"),
        NO_PEER("no BGPPeer that its advertisements name selects the node"),

        DRAINED("the Node has the annotation " + Roster.DRAIN_ANNOTATION),
        NO_ENDPOINT("the Service has no ready endpoint in the family of its address"),
        NO_LOCAL_ENDPOINT(Verdict.NO_LOCAL_ENDPOINT.explanation()),
        ONLY_TERMINATING("its endpoints there are terminating, and another node has a ready one");

        private final String why;

        Withheld(String why) {
            this.why = why;
        }
    }

    default String explanation() {
        return switch (this) {
            case Advertised advertised -> "it is advertised to " + String.join(", ", advertised.peers());
            case LocalPrefConflict(String one, String other) ->
                "BGPAdvertisements \"%s\" and \"%s\" both select it and differ in localPref; make them equal"
                        .formatted(one, other);
            case Barred(Verdict verdict) -> verdict.explanation();
            case Withheld withheld -> withheld.why;
        };
    }
}
