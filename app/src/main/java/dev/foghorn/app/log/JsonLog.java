package dev.foghorn.app.log;

import java.time.Duration;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** The provider that SLF4J finds on the class path. */
public final class JsonLog implements SLF4JServiceProvider {
    private static final LineWriter STDOUT = LineWriter.start(System.out);
    private static volatile LogLevel level = LogLevel.INFO;

    public static void setLevel(LogLevel newLevel) {
        level = newLevel;
    }

    /** Gives waiting lines a moment to get out before the process ends. */
    public static void flush() {
        STDOUT.flush(Duration.ofMillis(500));
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> new JsonLogger(name, () -> level, STDOUT);
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}
}
