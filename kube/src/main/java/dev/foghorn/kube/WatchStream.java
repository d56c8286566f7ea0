package dev.foghorn.kube;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Turns the chunks of one streamed response into lines. It asks for a chunk only when it has dealt with the last. */
final class WatchStream implements AsyncBody.Consumer<List<ByteBuffer>> {
    interface LineReader {
        void accept(byte[] line) throws ApiException;
    }

    /** An empty element marks the end. */
    private final BlockingQueue<Optional<List<ByteBuffer>>> chunks = new LinkedBlockingQueue<>();

    private final ByteArrayOutputStream partialLine = new ByteArrayOutputStream();

    @Override
    public void consume(List<ByteBuffer> chunk, AsyncBody body) {
        chunks.add(Optional.of(chunk));
    }

    void abandon() {
        chunks.add(Optional.empty());
    }

    /** Returns when the stream ends, however it does: the reader resumes from the last whole line. */
    void read(AsyncBody body, Duration lifetime, LineReader reader) throws ApiException {
        long deadline = System.nanoTime() + lifetime.toNanos();
        var _ = body.done().whenComplete((_, _) -> abandon());
        try {
            while (true) {
                body.consume();
                var chunk = chunks.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (chunk == null || chunk.isEmpty()) {
                    return;
                }
                for (ByteBuffer buffer : chunk.get()) {
                    split(buffer, reader);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            body.cancel();
        }
    }

    private void split(ByteBuffer buffer, LineReader reader) throws ApiException {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '\n') {
                partialLine.write(bytes, start, i - start);
                reader.accept(partialLine.toByteArray());
                partialLine.reset();
                start = i + 1;
            }
        }
        partialLine.write(bytes, start, bytes.length - start);
    }
}
