package dev.foghorn.core.election;

import dev.foghorn.core.cluster.Node;
import java.util.Optional;

/** Why one node cannot announce an address. */
public enum Verdict {
    EXCLUDED_BY_LABEL("the Node has the label " + Layer2Planner.EXCLUDE_LABEL
            + "; remove it, or start the speakers with --ignore-exclude-lb"),
    NO_USABLE_LINK(
            "no allowed interface is up, has carrier and can announce this family; check the L2Advertisement's spec.interfaces and the cable"),
    SPEAKER_DOWN("its speaker is not running, or cannot be heard"),
    NETWORK_UNAVAILABLE("the Node's NetworkUnavailable condition is True; check its CNI"),
    NO_LOCAL_ENDPOINT("externalTrafficPolicy is Local, and none of the Service's usable endpoints is there"),
    NOT_SELECTED("no L2Advertisement for this Service selects it; check spec.nodeSelectors");

    private final String explanation;

    Verdict(String explanation) {
        this.explanation = explanation;
    }

    /** What bars a node from announcing anything, by either protocol. */
    public static Optional<Verdict> against(Node node, boolean ignoreExcludeLabel) {
        if (!ignoreExcludeLabel && node.labels().containsKey(Layer2Planner.EXCLUDE_LABEL)) {
            return Optional.of(EXCLUDED_BY_LABEL);
        }
        return node.networkUnavailable() ? Optional.of(NETWORK_UNAVAILABLE) : Optional.empty();
    }

    public String explanation() {
        return explanation;
    }
}
