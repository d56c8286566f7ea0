package dev.foghorn.protocol.bgp;

import java.nio.ByteBuffer;
import java.util.Optional;

/** A session's TCP connection. No method blocks, or calls back into the session. */
public interface Transport {
    /** Starts to connect. Returns the reason if that fails at once. */
    Optional<String> dial();

    /** Consumes as many of the bytes as there is room for, which may be none. */
    void send(ByteBuffer bytes);

    /** Safe to repeat. */
    void close();
}
