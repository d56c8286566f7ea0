package dev.foghorn.protocol.bgp;

/** Something that the peer sent, and that ends the session. */
final class BgpError extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient Notification notification;
    private final String reason;

    BgpError(Notification notification, String reason) {
        super(reason, null, false, false);
        this.notification = notification;
        this.reason = reason;
    }

    static BgpError malformed(Cause cause, byte... data) {
        Notification notification = Notification.of(cause, data);
        return new BgpError(notification, "the peer sent a message that we must refuse: " + notification.describe());
    }

    /** What to tell the peer. */
    Notification notification() {
        return notification;
    }

    /** What to tell the operator. */
    String reason() {
        return reason;
    }
}
