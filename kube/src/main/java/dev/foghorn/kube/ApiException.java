package dev.foghorn.kube;

/** A request that failed. If it got no answer, it may still have taken effect. */
public final class ApiException extends Exception {
    private static final long serialVersionUID = 1;
    private static final int NO_ANSWER = 0;

    private final int code;

    ApiException(int code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    static ApiException noAnswer(String why) {
        return new ApiException(NO_ANSWER, why);
    }

    public boolean isNotFound() {
        return code == 404;
    }

    /** The object has changed since it was read, or one of that name exists already. */
    public boolean isConflict() {
        return code == 409;
    }

    /** The server no longer has the history that a watch or a page asked for. */
    boolean isExpired() {
        return code == 410;
    }

    /** The server is away or shedding load, so any other request would fail too. */
    public boolean isOutage() {
        return code == NO_ANSWER || code == 429 || code == 503;
    }

    /** The server judged this request and said no. */
    public boolean isRefusal() {
        return code >= 400 && code < 500 && !isOutage();
    }
}
