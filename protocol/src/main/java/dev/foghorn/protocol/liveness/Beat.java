package dev.foghorn.protocol.liveness;

import dev.foghorn.core.election.ProxyHealth;
import dev.foghorn.protocol.bfd.BfdPacket;
import java.util.Optional;

/**
 * The one packet that speakers exchange.
 *
 * @param received the version of the receiver's journal that the sender has
 * @param suspect a node that the sender watches and cannot reach, or empty
 */
record Beat(
        BfdPacket bfd,
        String sender,
        Seal seal,
        Status status,
        long received,
        boolean wantsReply,
        String suspect,
        Optional<Update> update) {
    /**
     * What makes a recorded packet useless later.
     *
     * @param incarnation a random number for each run of a speaker
     * @param yourIncarnation the run of the receiver that the sender knows, or 0
     * @param nonce what a run of the receiver that is new to the sender must echo
     */
    record Seal(long incarnation, long yourIncarnation, long sequence, long nonce, long echo) {}

    /** @param latest the version of the sender's journal */
    record Status(Phase phase, ProxyHealth proxy, int backing, int detectionMillis, long latest) {}
}
