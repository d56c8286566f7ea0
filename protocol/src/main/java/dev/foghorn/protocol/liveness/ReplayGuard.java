package dev.foghorn.protocol.liveness;

import dev.foghorn.protocol.liveness.Beat.Seal;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Tells one peer's fresh packets from recorded ones, with no clock and no stored state. Within a run of its speaker,
 * sequence numbers rise. A new run must first echo a nonce that no earlier run has been told.
 */
final class ReplayGuard {
    private final RandomGenerator random;
    private long incarnation;
    private long previousIncarnation;
    private long lastSequence;
    private long nonce;
    private long theirNonce;

    ReplayGuard(RandomGenerator random) {
        this.random = random;
        nonce = random.nextLong();
    }

    /** The run of the peer that we believe, or 0 if there has been none. */
    long incarnation() {
        return incarnation;
    }

    /** Returns null for a fresh packet. */
    @Nullable
    Rejection admit(Seal seal) {
        boolean known = seal.incarnation() == incarnation;
        if (known ? seal.sequence() <= lastSequence : seal.incarnation() == previousIncarnation) {
            return Rejection.REPLAYED;
        }
        theirNonce = seal.nonce();
        if (!known) {
            if (seal.echo() != nonce) {
                return Rejection.UNPROVEN;
            }
            previousIncarnation = incarnation;
            incarnation = seal.incarnation();
            nonce = random.nextLong();
        }
        lastSequence = seal.sequence();
        return null;
    }

    Seal seal(long ownIncarnation, long sequence) {
        return new Seal(ownIncarnation, incarnation, sequence, nonce, theirNonce);
    }
}
