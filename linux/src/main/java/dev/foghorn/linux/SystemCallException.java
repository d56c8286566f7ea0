package dev.foghorn.linux;

import java.io.IOException;

/** The kernel refused a call. */
public final class SystemCallException extends IOException {
    private static final long serialVersionUID = 1L;

    static final int EPERM = 1;
    static final int EINTR = 4;
    static final int EAGAIN = 11;
    static final int ENOMEM = 12;
    static final int ENOBUFS = 105;
    private static final int ETIMEDOUT = 110;
    private static final int EHOSTUNREACH = 113;

    private final int errno;

    SystemCallException(String doing, int errno) {
        super("cannot " + doing + ": " + Libc.describe(errno));
        this.errno = errno;
    }

    /** Passes on the result of a {@link Libc} call that succeeded. */
    static int check(String doing, int result) throws SystemCallException {
        if (result < 0) {
            throw new SystemCallException(doing, -result);
        }
        return result;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** Whether the other end, or its neighbour entry, never answered. */
    public boolean meansSilence() {
        return errno == ETIMEDOUT || errno == EHOSTUNREACH;
    }

    public boolean lacksPrivilege() {
        return errno == EPERM;
    }

    boolean outOfSocketMemory() {
        return errno == ENOMEM || errno == ENOBUFS;
    }
}
