package dev.foghorn.linux;

import static dev.foghorn.linux.SystemCallException.check;

import java.lang.foreign.Arena;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;

/**
 * Repeats a datagram for as long as its owner fails to send the next, even while a collection has stopped every Java
 * thread.
 *
 * <p>It is a POSIX timer that the owner keeps putting off. On expiry the C library calls a function of one pointer on a
 * thread of its own (sigevent(7)), and the function that we give it is {@code aio_write}. No Java code is involved, so
 * no safepoint holds it up; yet it ends with the process, and stops when that is stopped.
 */
public final class Understudy implements AutoCloseable {
    private static final int CLOCK_MONOTONIC = 1;
    private static final int ENOSYS = 38;
    private static final int MOST_BYTES = 64;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    // struct sigevent
    private static final int EVENT_BYTES = 64;
    private static final int NOTIFY_AT = 12;
    private static final int FUNCTION_AT = 16;
    private static final int SIGEV_NONE = 1;
    private static final int SIGEV_THREAD = 2;

    // struct aiocb, which starts with the descriptor
    private static final int REQUEST_BYTES = 168;
    private static final int BUFFER_AT = 16;
    private static final int LENGTH_AT = 24;
    private static final int EVENT_AT = 32;

    /** The request, then the datagram. Never freed, since a thread that we cannot join may be about to read it. */
    private final ByteBuffer request = Arena.global()
            .allocate(REQUEST_BYTES + MOST_BYTES, Long.BYTES)
            .asByteBuffer()
            .order(ByteOrder.nativeOrder());

    private final ByteBuffer schedule = Libc.struct(4 * Long.BYTES);
    private final long timer;

    /** The socket must be connected, and must be closed after this is. */
    public Understudy(TtlSocket socket) throws SystemCallException {
        check(
                "find POSIX timers, which need glibc 2.34",
                Libc.TIMER_CREATE.exists() && Libc.AIO_WRITE.exists() ? 0 : -ENOSYS);
        request.putInt(0, socket.descriptor())
                .putLong(BUFFER_AT, Libc.address(request) + REQUEST_BYTES)
                .putInt(EVENT_AT + NOTIFY_AT, SIGEV_NONE);
        ByteBuffer event = Libc.struct(EVENT_BYTES)
                .putLong(0, Libc.address(request))
                .putInt(NOTIFY_AT, SIGEV_THREAD)
                .putLong(FUNCTION_AT, Libc.AIO_WRITE.pointer());
        try {
            check(
                    "create a timer",
                    Libc.TIMER_CREATE.call(CLOCK_MONOTONIC, Libc.address(event), Libc.address(schedule)));
        } finally {
            Reference.reachabilityFence(event);
        }
        timer = schedule.getLong(0);
    }

    /** Unless it is called again first, sends the datagram after the delay and then at each interval, in nanoseconds. */
    public void standBy(ByteBuffer datagram, long delay, long interval) {
        request.put(REQUEST_BYTES, datagram, datagram.position(), datagram.remaining())
                .putLong(LENGTH_AT, datagram.remaining());
        set(delay, interval);
    }

    public void standDown() {
        set(0, 0);
    }

    private void set(long delay, long interval) {
        schedule.putLong(interval / SECOND)
                .putLong(interval % SECOND)
                .putLong(delay / SECOND)
                .putLong(delay % SECOND);
        Libc.TIMER_SETTIME.call(timer, 0, Libc.address(schedule.rewind()));
    }

    /** Call it once. */
    @Override
    public void close() {
        Libc.TIMER_DELETE.call(timer, 0, 0);
        // A late write must not reach whichever socket gets the descriptor next.
        request.putInt(0, -1);
    }
}
