package dev.foghorn.core.election;

/**
 * What the configuration and the endpoints say of one node's claim to a sharing group.
 *
 * @param shortfall how badly its own endpoints would serve the group under {@code externalTrafficPolicy: Local}
 * @param score the sum of the preferences that it matches
 */
public record Candidate(int shortfall, int score, Interfaces interfaces) {
    /** For each address of a Service that the node serves with terminating endpoints alone. */
    static final int ONLY_TERMINATING = 1;

    /** For each address of a Service that the node cannot serve. It outweighs any number of the above. */
    static final int UNSERVED = 1 << 12;

    Candidate shortOf(int more) {
        return more == 0 ? this : new Candidate(shortfall + more, score, interfaces);
    }
}
