package dev.foghorn.app.log;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** The thread that owns the log's output. Offering it a line takes no lock and never waits. */
final class LineWriter {
    static final int BACKLOG = 4096;

    record Line(
            Instant time,
            Level level,
            Map<String, String> fields,
            @Nullable Throwable failure) {}

    private final JsonFactory json = new JsonFactory();
    private final PrintStream out;
    private final BlockingQueue<Runnable> tasks = new LinkedTransferQueue<>();
    private final Semaphore room = new Semaphore(BACKLOG);
    private final AtomicLong dropped = new AtomicLong();

    private LineWriter(PrintStream out) {
        this.out = out;
    }

    static LineWriter start(PrintStream out) {
        var writer = new LineWriter(out);
        Thread.ofPlatform().name("log").daemon().start(writer::run);
        return writer;
    }

    void offer(Line line) {
        if (room.tryAcquire()) {
            tasks.add(() -> {
                write(line);
                room.release();
            });
        } else {
            dropped.incrementAndGet();
        }
    }

    /** Waits for the lines offered so far, and tells whether they got out in time. */
    boolean flush(Duration patience) {
        var reached = new CountDownLatch(1);
        tasks.add(reached::countDown);
        try {
            return reached.await(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void run() {
        try {
            while (true) {
                tasks.take().run();
                long lost = dropped.getAndSet(0);
                if (lost > 0) {
                    write(new Line(
                            Instant.now(),
                            Level.WARN,
                            Map.of("msg", "Dropped " + lost + " log lines: stdout is too slow"),
                            null));
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void write(Line line) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator object = json.createGenerator(ObjectWriteContext.empty(), bytes)) {
            object.writeStartObject();
            object.writeStringProperty(
                    "ts", line.time.truncatedTo(ChronoUnit.MILLIS).toString());
            object.writeStringProperty(
                    "level",
                    (line.level == Level.TRACE ? Level.DEBUG : line.level)
                            .name()
                            .toLowerCase(Locale.ROOT));
            line.fields.forEach(object::writeStringProperty);
            if (line.failure != null) {
                var trace = new StringWriter();
                line.failure.printStackTrace(new PrintWriter(trace));
                object.writeStringProperty("error", line.failure.toString());
                object.writeStringProperty("stacktrace", trace.toString());
            }
            object.writeEndObject();
        }
        bytes.write('\n');
        out.writeBytes(bytes.toByteArray());
        out.flush();
    }
}
