package dev.foghorn.linux;

import static dev.foghorn.linux.SystemCallException.check;

import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Runs state machines on one thread: waits for a socket or a deadline, reads, then lets time pass. Only {@link
 * #execute} and {@link #now} may be called from other threads.
 */
public final class EventLoop implements Executor, AutoCloseable {
    /** Something driven by time. */
    @FunctionalInterface
    public interface Clocked {
        /** Does what is due, and returns when it next needs to run. */
        long advance(long now);
    }

    private static final int POLLFD_BYTES = 8;
    private static final short POLLIN = 1;
    private static final short POLLOUT = 4;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long LATE = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int TASKS_PER_TURN = 64;

    private final long origin = System.nanoTime();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Map<Socket, Runnable> readers = new LinkedHashMap<>();
    private final Set<Socket> awaitingRoom = new HashSet<>();
    private final ByteBuffer timeout = Libc.struct(2 * Long.BYTES);
    private final ByteBuffer one = Libc.struct(Long.BYTES).putLong(0, 1);
    private final ByteBuffer rings = Libc.struct(Long.BYTES);
    private final int doorbell;

    private List<Socket> polled = List.of();
    private ByteBuffer pollSet = Libc.struct(0);
    private boolean readersChanged = true;
    private boolean stopped;
    private volatile boolean closed;

    public EventLoop() throws SystemCallException {
        doorbell = check("open an eventfd", Libc.EVENTFD.call(0, Socket.NONBLOCK_CLOEXEC, 0));
    }

    /** Nanoseconds since this loop was made, on a clock that never steps. */
    public long now() {
        return System.nanoTime() - origin;
    }

    /**
     * Calls the reader whenever the socket has something. It should take a bounded batch and return, so that a flood
     * on one socket cannot starve the rest.
     */
    public void watch(Socket socket, Runnable reader) {
        readers.put(socket, reader);
        readersChanged = true;
    }

    /** Sets whether a watched socket's reader is also called when the socket can be written to. */
    public void awaitWritable(Socket socket, boolean wanted) {
        readersChanged |= wanted ? awaitingRoom.add(socket) : awaitingRoom.remove(socket);
    }

    public void forget(Socket socket) {
        awaitingRoom.remove(socket);
        readers.remove(socket);
        readersChanged = true;
    }

    @Override
    public void execute(Runnable task) {
        if (!closed) {
            tasks.add(task);
            Libc.WRITE.call(doorbell, Libc.address(one), Long.BYTES);
        }
    }

    /** Makes {@link #run} return after this turn. */
    public void stop() {
        stopped = true;
    }

    public void runOnOwnThread(String name, Clocked machine) {
        Thread.ofPlatform().name(name).start(() -> {
            try {
                run(machine);
            } catch (SystemCallException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    public void run(Clocked machine) throws SystemCallException {
        long deadline = 0;
        while (!stopped) {
            poll(tasks.isEmpty() ? deadline - now() : 0);
            runTasks();
            long now = now();
            if (now - deadline > LATE) {
                // We were stalled. What arrived meanwhile must be read before anyone is blamed for silence.
                poll(0);
            }
            deadline = machine.advance(now);
        }
    }

    private void runTasks() {
        Runnable task;
        for (int done = 0; done < TASKS_PER_TURN && (task = tasks.poll()) != null; done++) {
            task.run();
        }
    }

    private void poll(long nanos) throws SystemCallException {
        if (readersChanged) {
            rebuildPollSet();
        }
        long wait = Math.max(nanos, 0);
        timeout.putLong(0, wait / SECOND).putLong(Long.BYTES, wait % SECOND);
        int ready = Libc.PPOLL.call(Libc.address(pollSet), polled.size() + 1L, Libc.address(timeout));
        if (ready == -SystemCallException.EINTR || check("wait for sockets", ready) == 0) {
            return;
        }
        for (int i = 0; i < polled.size(); i++) {
            // An earlier reader may have forgotten this socket.
            Runnable reader = isReady(i) ? readers.get(polled.get(i)) : null;
            if (reader != null) {
                reader.run();
            }
        }
        if (isReady(polled.size())) {
            Libc.READ.call(doorbell, Libc.address(rings), Long.BYTES);
        }
    }

    private boolean isReady(int slot) {
        return pollSet.getShort(slot * POLLFD_BYTES + 6) != 0;
    }

    private void rebuildPollSet() {
        polled = List.copyOf(readers.keySet());
        int bytes = (polled.size() + 1) * POLLFD_BYTES;
        pollSet = pollSet.capacity() < bytes ? Libc.struct(bytes) : pollSet;
        polled.forEach(socket -> pollSet.putInt(socket.descriptor())
                .putShort(awaitingRoom.contains(socket) ? POLLIN | POLLOUT : POLLIN)
                .putShort((short) 0));
        pollSet.putInt(doorbell).putShort(POLLIN).rewind();
        readersChanged = false;
    }

    @Override
    public void close() {
        closed = true;
        Libc.CLOSE.call(doorbell, 0, 0);
    }
}
