package dev.foghorn.app.log;

import java.util.Locale;
import org.slf4j.event.Level;

/** The values of {@code --log-level}. */
public enum LogLevel {
    ALL(Level.TRACE.toInt()),
    DEBUG(Level.DEBUG.toInt()),
    INFO(Level.INFO.toInt()),
    WARN(Level.WARN.toInt()),
    ERROR(Level.ERROR.toInt()),
    NONE(Integer.MAX_VALUE);

    private final int threshold;

    LogLevel(int threshold) {
        this.threshold = threshold;
    }

    /** Libraries are heard only when they warn: their tracing includes request headers, and so the token. */
    boolean shows(Level level, boolean ours) {
        return level.toInt() >= (ours ? threshold : Math.max(threshold, WARN.threshold));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
