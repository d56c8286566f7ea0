package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.seconds;

/** Tells the operator of lasting faults in the path to one peer, once each. */
final class Complaints {
    private static final long BLOCKED_AFTER = seconds(3);

    private final String node;
    private final LivenessOutputs outputs;
    private long muffledSince = NEVER;
    private boolean ofBlockedPort;
    private boolean ofIgnoredProbes;

    Complaints(String node, LivenessOutputs outputs) {
        this.node = node;
        this.outputs = outputs;
    }

    /** Only a node's watchers speak of its probes, or a large cluster would say it hundreds of times. */
    void review(Presence presence, HostWatch host, boolean watched, long now) {
        muffledSince = presence == Presence.MUFFLED ? Math.min(muffledSince, now) : NEVER;
        ofBlockedPort &= presence != Presence.PRESENT && presence != Presence.DEAD;
        if (!ofBlockedPort && now >= muffledSince + BLOCKED_AFTER) {
            ofBlockedPort = true;
            outputs.report(new PeerNews.PortBlocked(node));
        }
        if (ofIgnoredProbes ? host.answersProbes() : watched && host.ignoresProbes()) {
            ofIgnoredProbes = !ofIgnoredProbes;
            outputs.report(ofIgnoredProbes ? new PeerNews.IgnoresProbes(node) : new PeerNews.AnswersProbes(node));
        }
    }
}
