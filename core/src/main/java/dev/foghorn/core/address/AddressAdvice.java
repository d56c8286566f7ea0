package dev.foghorn.core.address;

import java.util.regex.Pattern;

/** Advice for text that was meant as an IP address and is not one. */
public final class AddressAdvice {
    private static final Pattern LEADING_ZEROS = Pattern.compile("\\b0{1,3}(?=[0-9])");

    private AddressAdvice() {}

    public static String mendFor(String typed) {
        return IpAddress.parse(LEADING_ZEROS.matcher(typed).replaceAll(""))
                .map(meant -> "Write " + meant + ": some programs read a leading zero as octal")
                .or(() -> IpAddress.parse(typed.split("/", -1)[0])
                        .map(meant -> "Write " + meant + ", with no prefix length"))
                .orElse("Write an address such as 192.0.2.10 or 2001:db8::10");
    }
}
