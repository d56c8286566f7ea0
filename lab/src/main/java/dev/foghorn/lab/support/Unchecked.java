package dev.foghorn.lab.support;

import java.util.concurrent.Callable;

/** When the lab's own plumbing fails, no caller can do better than to fail too. */
public final class Unchecked {
    /** A step that may throw anything. */
    public interface Step {
        void run() throws Exception;
    }

    private Unchecked() {}

    public static <T> T get(Callable<T> step) {
        try {
            return step.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void run(Step step) {
        get(() -> {
            step.run();
            return true;
        });
    }
}
