package dev.foghorn.kube;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs writes in parallel, the most awaited first.
 *
 * <p>Each write has a key, usually the object it changes. One write per key is in flight at a time, and a newer one
 * replaces one that is still waiting, so a burst of changes costs one request. A write that throws is tried again until
 * it succeeds or is replaced, and so must be safe to repeat.
 */
public final class WriteQueue implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriteQueue.class);
    private static final int PARALLEL_WRITES = 8;
    private static final Duration REFUSAL_CAP = Duration.ofSeconds(10);

    /** A conflict or two is routine. A write that has failed this often is worth a line in the log. */
    private static final int FAILURES_WORTH_LOGGING = 4;

    /** In order of what users wait for. */
    public enum Priority {
        SERVICE_STATUS,
        STATUS_OBJECT,
        EVENT
    }

    public interface Write {
        void send() throws ApiException;
    }

    /** Compared by identity, so that a retry can tell whether it has been replaced. */
    private static final class Job {
        final Priority priority;
        final Object key;
        final Write write;
        int failures;

        Job(Priority priority, Object key, Write write) {
            this.priority = priority;
            this.key = key;
            this.write = write;
        }
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition work = lock.newCondition();
    private final Condition drained = lock.newCondition();

    /** The newest unfinished job of each key, whether it is ready, in flight or backing off. */
    private final Map<Object, Job> latest = new HashMap<>();

    private final Map<Priority, SequencedSet<Object>> ready = new EnumMap<>(Priority.class);
    private final Set<Object> inFlight = new HashSet<>();
    private final List<Thread> workers = new ArrayList<>();

    private WriteQueue() {}

    public static WriteQueue start() {
        return start(PARALLEL_WRITES);
    }

    static WriteQueue start(int parallelWrites) {
        var queue = new WriteQueue();
        for (int i = 0; i < parallelWrites; i++) {
            queue.workers.add(Thread.ofVirtual().name("write-", i).start(queue::serve));
        }
        return queue;
    }

    /** Queues a write and returns at once. Keys of different writers must not be equal; they show in the log. */
    public void submit(Priority priority, Object key, Write write) {
        locked(() -> {
            var job = new Job(priority, key, write);
            Job replaced = latest.put(key, job);
            if (replaced != null && replaced.priority != priority) {
                lane(replaced.priority).remove(key);
            }
            offer(job);
        });
    }

    /** Drops the key's write. An attempt that is already in flight runs to its end. */
    public void cancel(Object key) {
        locked(() -> {
            Job job = latest.remove(key);
            if (job != null) {
                lane(job.priority).remove(key);
                drained.signalAll();
            }
        });
    }

    /** Waits until nothing is left to write, and tells whether that came in time. */
    public boolean awaitDrained(Duration patience) throws InterruptedException {
        lock.lock();
        try {
            long nanos = patience.toNanos();
            while (!latest.isEmpty() && nanos > 0) {
                nanos = drained.awaitNanos(nanos);
            }
            return latest.isEmpty();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        workers.forEach(Thread::interrupt);
    }

    private void serve() {
        int outages = 0;
        try {
            while (true) {
                Job job = take();
                try {
                    job.write.send();
                    outages = 0;
                    finish(job, () -> latest.remove(job.key));
                } catch (ApiException e) {
                    if (e.isOutage()) {
                        // The worker pauses, not the job: thousands of jobs must not each knock on a dead server.
                        Thread.sleep(Backoff.after(++outages, Backoff.OUTAGE_CAP));
                        finish(job, () -> offer(job));
                    } else {
                        finish(job, () -> retryLater(job, e));
                    }
                }
            }
        } catch (InterruptedException _) {
            LOG.debug("Stopped writing");
        }
    }

    private Job take() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (true) {
                for (SequencedSet<Object> lane : ready.values()) {
                    if (!lane.isEmpty()) {
                        Object key = lane.removeFirst();
                        inFlight.add(key);
                        return Objects.requireNonNull(latest.get(key));
                    }
                }
                work.await();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Ends an attempt. If the job has been replaced meanwhile, its successor goes next instead. */
    private void finish(Job job, Runnable ifStillLatest) {
        locked(() -> {
            inFlight.remove(job.key);
            Job newest = latest.get(job.key);
            if (job.equals(newest)) {
                ifStillLatest.run();
            } else if (newest != null) {
                offer(newest);
            }
            if (latest.isEmpty()) {
                drained.signalAll();
            }
        });
    }

    private void retryLater(Job job, ApiException failure) {
        if (++job.failures == FAILURES_WORTH_LOGGING) {
            LOG.warn("Cannot write {}; still trying: {}", job.key, failure.getMessage());
        }
        Duration pause = Backoff.after(job.failures, failure.isRefusal() ? REFUSAL_CAP : Backoff.OUTAGE_CAP);
        CompletableFuture.delayedExecutor(pause.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> locked(() -> offer(job)));
    }

    private void offer(Job job) {
        if (job.equals(latest.get(job.key)) && !inFlight.contains(job.key)) {
            lane(job.priority).add(job.key);
            work.signal();
        }
    }

    private SequencedSet<Object> lane(Priority priority) {
        return ready.computeIfAbsent(priority, _ -> new LinkedHashSet<>());
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
