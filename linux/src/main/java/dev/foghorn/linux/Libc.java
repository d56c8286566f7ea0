package dev.foghorn.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;

/**
 * The C functions that we call.
 *
 * <p>All go through one downcall of six integer registers. Both supported ABIs let a function ignore the registers
 * that it does not need, and each further shape of downcall would cost start-up time and memory.
 */
enum Libc {
    AIO_WRITE,
    BIND,
    CLOSE,
    CONNECT,
    EVENTFD,
    GETSOCKNAME,
    GETSOCKOPT,
    PPOLL,
    READ,
    RECVFROM,
    RECVMSG,
    SENDTO,
    SETSOCKOPT,
    SOCKET,
    STRERROR,
    TIMER_CREATE,
    TIMER_DELETE,
    TIMER_SETTIME,
    WRITE;

    private static final MethodHandle DOWNCALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));

    // On Linux, errno is the only captured value.
    private static final ThreadLocal<MemorySegment> ERRNO =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

    @SuppressWarnings("ImmutableEnumChecker") // An address of no length: there is nothing to change.
    private final MemorySegment symbol = Linker.nativeLinker()
            .defaultLookup()
            .find(name().toLowerCase(Locale.ROOT))
            .orElse(MemorySegment.NULL);

    /** Before glibc 2.34, the timers and asynchronous writes were in another library. */
    boolean exists() {
        return pointer() != 0;
    }

    long pointer() {
        return symbol.address();
    }

    /** Returns the result, or the negated errno as the kernel itself would. */
    int call(long a, long b, long c, long d, long e, long f) {
        MemorySegment errno = ERRNO.get();
        int result = (int) invoke(errno, a, b, c, d, e, f);
        return result < 0 ? -errno.get(JAVA_INT, 0) : result;
    }

    int call(long a, long b, long c) {
        return call(a, b, c, 0, 0, 0);
    }

    private long invoke(MemorySegment errno, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) DOWNCALL.invokeExact(symbol, errno, a, b, c, d, e, f);
        } catch (Throwable impossible) {
            throw new LinkageError("calling " + this, impossible);
        }
    }

    static String describe(int errno) {
        long text = STRERROR.invoke(ERRNO.get(), errno, 0, 0, 0, 0, 0);
        return MemorySegment.ofAddress(text).reinterpret(Long.MAX_VALUE).getString(0);
    }

    /** Zeroed native memory for a C structure. */
    static ByteBuffer struct(int size) {
        return ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
    }

    /** The address of a direct buffer's position. The caller keeps the buffer reachable while it is in use. */
    static long address(ByteBuffer direct) {
        return MemorySegment.ofBuffer(direct).address();
    }
}
