/**
 * The only native access in Foghorn: the sockets that the JDK lacks, and a loop that waits on them.
 *
 * <p>{@link dev.foghorn.linux.Understudy} is the one thing here that runs outside the JVM.
 *
 * <p>Every socket is non-blocking and belongs to one thread. Payloads travel in direct buffers, which the caller
 * reuses. The constants and structure layouts used here are the same on x86-64 and arm64; that is why the loop waits
 * with {@code ppoll} and not {@code epoll}, whose event structure differs between the two. A speaker has few sockets,
 * and {@code ppoll} also takes its timeout in nanoseconds.
 */
@NullMarked
package dev.foghorn.linux;

import org.jspecify.annotations.NullMarked;
