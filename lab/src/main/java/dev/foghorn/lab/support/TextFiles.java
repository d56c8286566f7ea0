package dev.foghorn.lab.support;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Small text files. */
public final class TextFiles {
    private TextFiles() {}

    public static Path write(Path file, String text) {
        return Unchecked.get(() -> {
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        });
    }

    public static String read(Path file) {
        return Unchecked.get(() -> Files.readString(file));
    }

    /** Leaves out a last line that is still being written. */
    public static List<String> wholeLines(Path file) {
        String text = read(file);
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    }

    public static List<Path> in(Path folder) {
        return Unchecked.get(() -> {
            try (var files = Files.list(folder)) {
                return files.sorted().toList();
            }
        });
    }
}
