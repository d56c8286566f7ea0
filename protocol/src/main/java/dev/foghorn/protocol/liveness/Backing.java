package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

/**
 * What we could still reach when we last lost a node. When a partition heals, both sides may have had witnesses: a rack
 * that is cut off whole has itself. The side with the better backing is the one that clients have been using.
 */
final class Backing {
    /** Each outweighs all that follow it. */
    enum Backer {
        GATEWAY(4),
        API_SERVER(2),
        MOST_NODES(1);

        private final int weight;

        Backer(int weight) {
            this.weight = weight;
        }
    }

    /** A later answer may have come after the partition healed. TCP takes this long to send again. */
    private static final long ANSWERS_COUNT_FOR = millis(200);

    private static final long ONE_PARTITION = seconds(2);
    private static final long KEPT_AFTER_HEALING = seconds(5);
    private static final int BEST = Backer.GATEWAY.weight + Backer.API_SERVER.weight + Backer.MOST_NODES.weight;

    private int weight = BEST;
    private long renewAt = NEVER;
    private long askedAt = LONG_AGO;

    int weight() {
        return weight;
    }

    /** Whether anything but other nodes answered. If not, clients may not have heard us either. */
    boolean reachedOutside() {
        return weight > Backer.MOST_NODES.weight;
    }

    /** Nothing at all could reach us. */
    void lose() {
        weight = 0;
        askedAt = LONG_AGO;
    }

    /**
     * Returns whether the gateway and the API server should be asked. Verdicts on one partition come one by one, the
     * last perhaps after it has healed, so only the first asks, and the rest can only lower the weight.
     */
    boolean reconsider(boolean withMostNodes, long now) {
        boolean first = now >= askedAt + ONE_PARTITION;
        if (first) {
            weight = Backer.MOST_NODES.weight;
            askedAt = now;
        }
        weight &= withMostNodes ? BEST : ~Backer.MOST_NODES.weight;
        renewAt = NEVER;
        return first;
    }

    void answered(Backer backer, long now) {
        weight |= now <= askedAt + ANSWERS_COUNT_FOR ? backer.weight : 0;
    }

    /** Things have improved. Once any conflicts are settled, a weight that has been lowered is taken afresh. */
    void healed(long now) {
        renewAt = weight < BEST ? now + KEPT_AFTER_HEALING : NEVER;
    }

    long renewAt() {
        return renewAt;
    }
}
