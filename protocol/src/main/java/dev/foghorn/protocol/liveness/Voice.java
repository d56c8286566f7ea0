package dev.foghorn.protocol.liveness;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.election.ProxyHealth;
import dev.foghorn.protocol.time.Nanos;
import java.nio.ByteBuffer;

/** This speaker's side of every {@link Conversation}: who it is, what it has to say, and the means to say it. */
final class Voice {
    static final int LARGEST_PACKET = 1 << 16;

    final String node;
    final long incarnation;
    final Pace pace;
    final Keyring keys;
    final Journal journal = new Journal();
    final Backing backing = new Backing();
    Phase phase = Phase.BOOTING;
    ProxyHealth proxy = ProxyHealth.UNKNOWN;

    private final LivenessOutputs outputs;
    private final ByteBuffer packet = ByteBuffer.allocate(LARGEST_PACKET);
    private long sequence;

    Voice(String node, long incarnation, Pace pace, Keyring keys, LivenessOutputs outputs) {
        this.node = node;
        this.incarnation = incarnation;
        this.pace = pace;
        this.keys = keys;
        this.outputs = outputs;
    }

    long nextSequence() {
        return ++sequence;
    }

    Beat.Status status() {
        return new Beat.Status(
                phase, proxy, backing.weight(), (int) Nanos.toMillis(pace.detection()), journal.latest());
    }

    void say(Beat beat, String receiver, IpAddress at, long now) {
        BeatCodec.write(beat, packet.clear());
        keys.sign(packet, receiver, now);
        outputs.sendBeat(at, packet.flip());
    }
}
