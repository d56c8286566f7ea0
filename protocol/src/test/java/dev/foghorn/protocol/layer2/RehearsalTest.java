package dev.foghorn.protocol.layer2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.election.Outcome.Cause;
import dev.foghorn.core.election.Outcome.Mine;
import org.junit.jupiter.api.Test;

class RehearsalTest {
    @Test
    void itGetsAsFarAsATakeover() {
        assertThat(Rehearsal.play())
                .filteredOn(Mine.class::isInstance)
                .map(outcome -> ((Mine) outcome).cause())
                .containsExactly(Cause.NO_HOLDER, Cause.HOLDER_DEAD);
    }
}
