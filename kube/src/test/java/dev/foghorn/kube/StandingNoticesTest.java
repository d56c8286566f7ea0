package dev.foghorn.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.ObjectRef;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class StandingNoticesTest {
    private static final ObjectRef WEB = new ObjectRef("v1", "Service", "default", "web", "uid");
    private static final Notice FULL = Notice.warning("AllocationFailed", "full");
    private static final Notice TYPO = Notice.warning("UnknownAnnotation", "typo");

    private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
    private final StandingNotices standing = new StandingNotices(
            (_, notice) -> calls.add("raise " + notice.message()),
            (_, notice) -> calls.add("withdraw " + notice.message()));

    @Test
    void onlyAChangeIsPassedOn() {
        standing.set(WEB, List.of(FULL));
        standing.set(WEB, List.of(FULL, TYPO));
        standing.set(WEB, List.of(TYPO));

        assertThat(calls).containsExactly("raise full", "raise typo", "withdraw full");
    }

    @Test
    void whatStillStandsIsRaisedAgainInEveryPeriod() throws InterruptedException {
        standing.set(WEB, List.of(FULL, TYPO));
        standing.set(WEB, List.of(FULL));
        calls.clear();

        Thread renewing = Thread.startVirtualThread(() -> standing.renewEvery(Duration.ofMillis(5)));
        try {
            assertThat(List.of(calls.take(), calls.take(), calls.take())).containsOnly("raise full");
        } finally {
            renewing.interrupt();
        }
    }
}
