package dev.foghorn.protocol.bgp;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** The error codes and subcodes of a NOTIFICATION. Subcode 0 stands for any that is not listed. */
public enum Cause {
    BAD_HEADER(1, 0, "bad message header"),
    NOT_SYNCHRONIZED(1, 1, "bad message marker"),
    BAD_LENGTH(1, 2, "bad message length"),
    BAD_TYPE(1, 3, "unknown message type"),
    BAD_OPEN(2, 0, "malformed OPEN"),
    BAD_VERSION(2, 1, "unsupported BGP version"),
    BAD_PEER_AS(2, 2, "wrong AS number"),
    BAD_IDENTIFIER(2, 3, "bad router ID"),
    UNSUPPORTED_PARAMETER(2, 4, "unsupported optional parameter"),
    BAD_HOLD_TIME(2, 6, "unacceptable hold time"),
    UNSUPPORTED_CAPABILITY(2, 7, "a capability or address family is missing"),
    ROLE_MISMATCH(2, 11, "role mismatch"),
    BAD_UPDATE(3, 0, "bad UPDATE"),
    MALFORMED_ATTRIBUTES(3, 1, "malformed attribute list"),
    BAD_NEXT_HOP(3, 8, "invalid next hop"),
    BAD_PREFIX(3, 10, "malformed prefix"),
    HOLD_TIMER_EXPIRED(4, 0, "hold timer expired"),
    UNEXPECTED(5, 0, "unexpected message"),
    UNEXPECTED_IN_OPEN_SENT(5, 1, "unexpected message before OPEN"),
    UNEXPECTED_IN_OPEN_CONFIRM(5, 2, "unexpected message before the first KEEPALIVE"),
    UNEXPECTED_IN_ESTABLISHED(5, 3, "unexpected message in an established session"),
    CEASE(6, 0, "no reason given"),
    TOO_MANY_PREFIXES(6, 1, "its limit on prefixes is reached"),
    SHUTDOWN(6, 2, "administrative shutdown"),
    DECONFIGURED(6, 3, "peer de-configured"),
    RESET(6, 4, "administrative reset"),
    REJECTED(6, 5, "connection rejected"),
    RECONFIGURED(6, 6, "configuration change"),
    COLLISION(6, 7, "connection collision"),
    OUT_OF_RESOURCES(6, 8, "out of resources"),
    HARD_RESET(6, 9, "hard reset"),
    BFD_DOWN(6, 10, "BFD is down"),
    BAD_REFRESH(7, 0, "malformed ROUTE-REFRESH"),
    SEND_HOLD_TIMER_EXPIRED(8, 0, "send hold timer expired");

    final int code;
    final int subcode;
    final String words;

    Cause(int code, int subcode, String words) {
        this.code = code;
        this.subcode = subcode;
        this.words = words;
    }

    static Optional<Cause> of(int code, int subcode) {
        return Stream.of(values())
                .filter(cause -> cause.code == code && (cause.subcode == subcode || cause.subcode == 0))
                .max(Comparator.comparingInt(cause -> cause.subcode));
    }
}
