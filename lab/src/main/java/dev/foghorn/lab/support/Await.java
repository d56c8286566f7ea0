package dev.foghorn.lab.support;

import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for what should come true. The deadline is generous, because it is there to end a failure, not to time it. */
public final class Await {
    private static final Duration PATIENCE = Duration.ofSeconds(45);
    private static final Duration POLL = Duration.ofMillis(50);

    private Await() {}

    public static void until(String what, BooleanSupplier condition) {
        value(what, () -> Optional.of(condition.getAsBoolean()).filter(holds -> holds));
    }

    /** The first value that the probe finds. */
    public static <T> T value(String what, Supplier<Optional<T>> probe) {
        return retry(() -> probe.get()
                .orElseThrow(() -> new AssertionError("waited %d s until %s".formatted(PATIENCE.toSeconds(), what))));
    }

    /** Repeats the assertions until they all pass, and otherwise fails as they last did. */
    public static void eventually(Runnable assertions) {
        retry(() -> {
            assertions.run();
            return true;
        });
    }

    /** Repeats the assertions for the whole period, and fails as soon as one does. */
    public static void throughout(Duration period, Runnable assertions) {
        var deadline = Deadline.after(period);
        do {
            assertions.run();
            sleep(POLL);
        } while (!deadline.hasPassed());
    }

    public static void sleep(Duration period) {
        Unchecked.run(() -> Thread.sleep(period));
    }

    private static <T> T retry(Supplier<T> attempt) {
        var deadline = Deadline.after(PATIENCE);
        while (true) {
            try {
                return attempt.get();
            } catch (AssertionError notYet) {
                if (deadline.hasPassed()) {
                    throw notYet;
                }
            }
            sleep(POLL);
        }
    }
}
