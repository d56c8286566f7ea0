package dev.foghorn.app.log;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.KeyValuePair;
import org.slf4j.event.Level;
import org.slf4j.event.LoggingEvent;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.LoggingEventAware;

/** Turns SLF4J's calls, classic and fluent, into lines for the writer. */
final class JsonLogger extends LegacyAbstractLogger implements LoggingEventAware {
    private static final long serialVersionUID = 1;

    private final transient Supplier<LogLevel> threshold;
    private final transient LineWriter writer;
    private final boolean ours;

    JsonLogger(String name, Supplier<LogLevel> threshold, LineWriter writer) {
        this.name = name;
        this.threshold = threshold;
        this.writer = writer;
        this.ours = name.startsWith("dev.foghorn.");
    }

    @Override
    public void log(LoggingEvent event) {
        if (shows(event.getLevel())) {
            List<KeyValuePair> fields = Objects.requireNonNullElse(event.getKeyValuePairs(), List.of());
            write(event.getLevel(), event.getMessage(), event.getArgumentArray(), fields, event.getThrowable());
        }
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        write(level, pattern, arguments, List.of(), failure);
    }

    private void write(
            Level level,
            String pattern,
            Object @Nullable [] arguments,
            List<KeyValuePair> fields,
            @Nullable Throwable failure) {
        // Values become text here, since their owner may change them before the writer runs.
        var texts = new LinkedHashMap<String, String>();
        texts.put("logger", name.substring(name.lastIndexOf('.') + 1));
        texts.put("msg", String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments)));
        fields.forEach(field -> texts.put(field.key, String.valueOf(field.value)));
        writer.offer(new LineWriter.Line(Instant.now(), level, texts, failure));
    }

    private boolean shows(Level level) {
        return threshold.get().shows(level, ours);
    }

    @Override
    public boolean isTraceEnabled() {
        return shows(Level.TRACE);
    }

    @Override
    public boolean isDebugEnabled() {
        return shows(Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return shows(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return shows(Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return shows(Level.ERROR);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }
}
