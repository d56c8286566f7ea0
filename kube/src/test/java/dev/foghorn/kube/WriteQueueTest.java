package dev.foghorn.kube;

import static dev.foghorn.kube.WriteQueue.Priority.EVENT;
import static dev.foghorn.kube.WriteQueue.Priority.SERVICE_STATUS;
import static dev.foghorn.kube.WriteQueue.Priority.STATUS_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class WriteQueueTest {
    private final List<String> sent = new CopyOnWriteArrayList<>();
    private final Semaphore started = new Semaphore(0);
    private final Semaphore gate = new Semaphore(0);

    @Test
    void waitingWritesGoOutByPriorityAndTheNewestOfAKeyWins() throws InterruptedException {
        try (var queue = WriteQueue.start(1)) {
            hold(queue, "busy", () -> {});
            queue.submit(EVENT, "event", () -> sent.add("event"));
            queue.submit(STATUS_OBJECT, "status", () -> sent.add("stale status"));
            queue.submit(STATUS_OBJECT, "status", () -> sent.add("status"));
            queue.submit(SERVICE_STATUS, "cancelled", () -> sent.add("cancelled"));
            queue.submit(SERVICE_STATUS, "service", () -> sent.add("service"));
            queue.cancel("cancelled");

            gate.release();

            assertThat(drained(queue)).containsExactly("service", "status", "event");
        }
    }

    @Test
    void aKeysNextWriteWaitsForItsLastWhileOtherKeysPass() throws InterruptedException {
        try (var queue = WriteQueue.start(2)) {
            hold(queue, "web", () -> sent.add("first"));
            queue.submit(EVENT, "web", () -> sent.add("second"));
            queue.submit(EVENT, "other", () -> {
                sent.add("other");
                gate.release();
            });

            assertThat(drained(queue)).containsExactly("other", "first", "second");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 403, 429, 500})
    void aFailedWriteIsTriedUntilItSucceeds(int code) throws InterruptedException {
        try (var queue = WriteQueue.start(2)) {
            queue.submit(EVENT, "web", () -> {
                sent.add("attempt");
                if (sent.size() < 3) {
                    throw new ApiException(code, "no");
                }
            });

            assertThat(drained(queue)).hasSize(3);
        }
    }

    @Test
    void aFailedWriteThatWasReplacedMeanwhileIsNotTriedAgain() throws InterruptedException {
        try (var queue = WriteQueue.start(2)) {
            hold(queue, "web", () -> {
                sent.add("old");
                throw new ApiException(500, "no");
            });
            queue.submit(EVENT, "web", () -> sent.add("new"));

            gate.release();

            assertThat(drained(queue)).containsExactly("old", "new");
        }
    }

    /** Returns once the write is in flight. It goes on when the gate opens. */
    private void hold(WriteQueue queue, String key, WriteQueue.Write rest) throws InterruptedException {
        queue.submit(EVENT, key, () -> {
            started.release();
            gate.acquireUninterruptibly();
            rest.send();
        });
        started.acquire();
    }

    private List<String> drained(WriteQueue queue) throws InterruptedException {
        assertThat(queue.awaitDrained(Duration.ofSeconds(20))).isTrue();
        return sent;
    }
}
