package dev.foghorn.protocol.liveness;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.millis;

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

    private int weight = Backer.GATEWAY.weight + Backer.API_SERVER.weight + Backer.MOST_NODES.weight;
    private long lostAt = LONG_AGO;

    int weight() {
        return weight;
    }

    /** Whether anything but other nodes answered. If not, clients may not have heard us either. */
    boolean reachedOutside() {
        return weight > Backer.MOST_NODES.weight;
    }

    void reset(long now) {
        weight = 0;
        lostAt = now;
    }

    void answered(Backer backer, long now) {
        weight |= now <= lostAt + ANSWERS_COUNT_FOR ? backer.weight : 0;
    }
}
