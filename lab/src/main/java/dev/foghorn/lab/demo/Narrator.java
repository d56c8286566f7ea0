package dev.foghorn.lab.demo;

/** Prints the demo's story, with emphasis where {@code scripts/demo} has found a terminal. */
final class Narrator {
    private static final int INDENT = 4;
    private static final String BOLD = "1";
    private static final String FAINT = "2";
    private static final String BOLD_GREEN = "1;32";

    private final boolean styled = Boolean.getBoolean("lab.color");
    private long stepBegan;

    void step(String heading) {
        stepBegan = System.nanoTime();
        System.out.printf("%n%s%n", style(BOLD, heading));
    }

    void say(String text) {
        System.out.print(text.indent(INDENT));
    }

    /** Says it with the time that the step took. */
    void done(String text) {
        say(text + style(FAINT, " (%.1f s)".formatted((System.nanoTime() - stepBegan) / 1e9)));
    }

    void stress(String text) {
        say(style(BOLD_GREEN, text));
    }

    void quote(String text) {
        text.lines().forEach(line -> System.out.println(" ".repeat(INDENT) + style(FAINT, line)));
    }

    private String style(String code, String text) {
        return styled ? "\033[" + code + "m" + text + "\033[0m" : text;
    }
}
