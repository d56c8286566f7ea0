package dev.foghorn.core.allocate;

import dev.foghorn.core.address.IpAddress;
import java.util.List;
import java.util.Optional;

/** What a Service should have, and why. */
public sealed interface Outcome {
    List<IpAddress> addresses();

    /**
     * It has addresses.
     *
     * @param unmet why it does not have all that it asks for
     */
    record Holds(List<IpAddress> addresses, String pool, Basis basis, Optional<Reason> unmet) implements Outcome {}

    record Waits(Reason reason) implements Outcome {
        @Override
        public List<IpAddress> addresses() {
            return List.of();
        }
    }

    /** Why these addresses and no others. */
    enum Basis {
        ALREADY_HELD,
        HELD_FROM_FAULTY_POOL,
        REQUESTED_ADDRESS,
        REQUESTED_POOL,
        PINNED_POOL,
        UNPINNED_POOL
    }
}
