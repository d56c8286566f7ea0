package dev.foghorn.protocol.bgp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** The last message of a session (RFC 4271 §4.5). The data is in hexadecimal. */
record Notification(int code, int subcode, String data) implements BgpMessage {
    private static final Pattern UNPRINTABLE = Pattern.compile("\\p{C}");

    static Notification of(Cause cause, byte... data) {
        return new Notification(cause.code, cause.subcode, HexFormat.of().formatHex(data));
    }

    /** RFC 9003: a shutdown with a short message for the router's operator. */
    static Notification shutdown(String message) {
        byte[] text = message.getBytes(UTF_8);
        return of(
                Cause.SHUTDOWN,
                ByteBuffer.allocate(1 + text.length)
                        .put((byte) text.length)
                        .put(text)
                        .array());
    }

    boolean is(Cause cause) {
        return code == cause.code && subcode == cause.subcode;
    }

    byte[] bytes() {
        return HexFormat.of().parseHex(data);
    }

    String describe() {
        String words = Cause.of(code, subcode).map(cause -> cause.words).orElse("unknown error");
        return "%s%s (NOTIFICATION %d/%d)".formatted(words, operatorsMessage(), code, subcode);
    }

    /** RFC 9003 §6: the text is the sender's to choose, so it must not be able to forge lines in a log. */
    private String operatorsMessage() {
        byte[] bytes = bytes();
        int length = bytes.length == 0 ? 0 : Byte.toUnsignedInt(bytes[0]);
        return (is(Cause.SHUTDOWN) || is(Cause.RESET)) && length > 0 && length < bytes.length
                ? ", \""
                        + UNPRINTABLE
                                .matcher(new String(bytes, 1, length, UTF_8))
                                .replaceAll(" ") + '"'
                : "";
    }
}
