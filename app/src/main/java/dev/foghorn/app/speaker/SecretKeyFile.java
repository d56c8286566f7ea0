package dev.foghorn.app.speaker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The mounted memberlist Secret, which the kubelet replaces when the key is rotated. */
final class SecretKeyFile {
    private static final Logger LOG = LoggerFactory.getLogger(SecretKeyFile.class);
    private static final Duration REREAD_EVERY = Duration.ofSeconds(2);

    private final Path file;
    private final byte[] first;

    SecretKeyFile(Path file) {
        this.file = file;
        try {
            first = read();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot read a key from %s; mount the memberlist Secret there, or correct --ml-secret-key-path"
                            .formatted(file),
                    e);
        }
    }

    byte[] key() {
        return first.clone();
    }

    /** Calls back, on a thread of its own, with each new key. */
    void follow(Consumer<byte[]> rotated) {
        Thread.ofVirtual().name("secret-key").start(() -> {
            byte[] known = first;
            while (true) {
                try {
                    Thread.sleep(REREAD_EVERY);
                    byte[] found = read();
                    if (!Arrays.equals(found, known)) {
                        known = found;
                        rotated.accept(found);
                        LOG.info("The liveness key has changed");
                    }
                } catch (IOException e) {
                    LOG.debug("Keeping the liveness key, since {} cannot be read: {}", file, e.toString());
                } catch (InterruptedException _) {
                    return;
                }
            }
        });
    }

    private byte[] read() throws IOException {
        byte[] key = Files.readAllBytes(file);
        if (key.length == 0) {
            throw new IOException("the file is empty");
        }
        return key;
    }
}
