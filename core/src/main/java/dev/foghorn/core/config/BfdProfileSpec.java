package dev.foghorn.core.config;

import dev.foghorn.core.bgp.BfdSettings;

/** A BFDProfile as it was written. A number that was left out is 0. */
public record BfdProfileSpec(
        Metadata metadata,
        long receiveInterval,
        long transmitInterval,
        long detectMultiplier,
        boolean echoMode,
        long echoInterval,
        boolean passiveMode,
        long minimumTtl)
        implements ConfigObject {

    BfdSettings read(Findings findings) {
        int echo = number(findings, "echoInterval", echoInterval, 10, 60_000, 50);
        return new BfdSettings(
                number(findings, "receiveInterval", receiveInterval, 10, 60_000, 300),
                number(findings, "transmitInterval", transmitInterval, 10, 60_000, 300),
                number(findings, "detectMultiplier", detectMultiplier, 2, 255, 3),
                echoMode ? echo : 0,
                passiveMode,
                number(findings, "minimumTtl", minimumTtl, 1, 254, 1));
    }

    private static int number(Findings findings, String field, long value, int least, int most, int usual) {
        return value != 0 && findings.checkRange("spec." + field, value, least, most) ? (int) value : usual;
    }
}
