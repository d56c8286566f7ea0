package dev.foghorn.protocol.bfd;

import static dev.foghorn.core.address.Family.IPV4;

import dev.foghorn.core.bgp.BfdSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;

/** A monitor, and what it has put out. */
final class BfdEnd implements BfdMonitor.Outputs {
    final BfdMonitor monitor;
    final List<BfdPacket> sent = new ArrayList<>();
    final Queue<BfdPacket> inFlight = new ArrayDeque<>();
    final Queue<Long> echoes = new ArrayDeque<>();
    final List<String> failures = new ArrayList<>();

    BfdEnd(BfdSettings settings, boolean multihop, long seed) {
        monitor = new BfdMonitor(settings, IPV4, multihop, this, new SplittableRandom(seed));
    }

    @Override
    public void send(BfdPacket packet, long nextWithin) {
        sent.add(packet);
        inFlight.add(packet);
    }

    @Override
    public boolean sendEcho(long token) {
        return echoes.add(token);
    }

    @Override
    public void pathFailed(String why) {
        failures.add(why);
    }
}
