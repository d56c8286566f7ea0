package dev.foghorn.core.bgp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A TCP-MD5 key (RFC 2385). It has no text form, so a record that holds one is safe to log. */
public final class Password {
    public static final Password NONE = new Password(new byte[0]);

    /** Linux's TCP_MD5SIG_MAXKEYLEN. */
    public static final int MOST_BYTES = 80;

    private final byte[] key;

    public Password(byte[] key) {
        this.key = key.clone();
    }

    public static Password of(String text) {
        return new Password(text.getBytes(UTF_8));
    }

    public boolean isSet() {
        return key.length > 0;
    }

    public byte[] reveal() {
        return key.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Password that && Arrays.equals(key, that.key);
    }

    /** Says nothing of the key, because hash codes get printed. */
    @Override
    public int hashCode() {
        return Boolean.hashCode(isSet());
    }

    @Override
    public String toString() {
        return isSet() ? "(hidden)" : "(none)";
    }
}
