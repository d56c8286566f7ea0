package dev.foghorn.protocol.bfd;

/** A session's state, in the order of the wire codes (RFC 5880 §4.1). */
public enum BfdState {
    ADMIN_DOWN,
    DOWN,
    INIT,
    UP
}
