package dev.foghorn.protocol.simulation;

import static dev.foghorn.protocol.time.Nanos.micros;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * One switch, and the faults on it. Packets between two hosts keep their order. The model has no queues, so it says
 * nothing about floods or bandwidth; the lab covers those.
 */
final class Lan {
    enum Traffic {
        BEAT,
        PROBE,
        /** ARP and NDP. */
        FRAME,
        TCP
    }

    /** Whatever is plugged in that is not a node: clients, the gateway, the API server. */
    static final String OUTSIDE = "outside";

    interface Block {
        boolean drops(String from, String to, Traffic traffic);
    }

    private final Timeline time;
    private final RandomGenerator random;
    private final List<Block> blocks = new ArrayList<>();
    double loss;
    long delay = micros(100);

    Lan(Timeline time, RandomGenerator random) {
        this.time = time;
        this.random = random;
    }

    /** Returns what ends the fault. */
    Runnable block(Block block) {
        blocks.add(block);
        return () -> blocks.remove(block);
    }

    boolean connects(String from, String to, Traffic traffic) {
        for (Block block : blocks) {
            if (block.drops(from, to, traffic)) {
                return false;
            }
        }
        return true;
    }

    boolean connectsBothWays(String one, String other, Traffic traffic) {
        return connects(one, other, traffic) && connects(other, one, traffic);
    }

    void send(String from, String to, Traffic traffic, Runnable arrival) {
        if (connects(from, to, traffic) && (loss == 0 || random.nextDouble() >= loss)) {
            time.after(delay, arrival);
        }
    }
}
