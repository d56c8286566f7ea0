package dev.foghorn.core.config;

import java.time.Duration;
import java.util.Optional;

/** A BGPPeer's timers, checked and with the hold time filled in. */
record PeerTimers(int holdSeconds, Optional<Duration> keepalive, Optional<Duration> retry) {
    private static final Duration USUAL_HOLD = Duration.ofSeconds(90);
    private static final int KEEPALIVES_PER_HOLD = 3;
    private static final int MOST_SECONDS = 0xFFFF;

    static PeerTimers read(BgpPeerSpec.Timers typed, Findings findings) {
        Optional<Duration> givenHold = duration("spec.holdTime", typed.hold(), findings);
        Optional<Duration> keepalive = duration("spec.keepaliveTime", typed.keepalive(), findings);
        Duration hold = givenHold
                .or(() -> keepalive.map(gap -> gap.multipliedBy(KEEPALIVES_PER_HOLD)))
                .orElse(USUAL_HOLD);
        long seconds = hold.toSeconds();
        String source = givenHold.isPresent() ? "spec.holdTime" : "spec.keepaliveTime";
        if (seconds == 0) {
            findings.warning(source, "turns off keepalives, so a dead router may go unnoticed", "Remove it to use 90s");
        } else if (seconds < KEEPALIVES_PER_HOLD || seconds > MOST_SECONDS) {
            findings.error(
                    source,
                    "makes the hold time " + seconds + " s",
                    "Give a hold time from 3s to 65535s, or 0s for none");
        }
        if (keepalive.filter(gap -> gap.compareTo(hold) > 0).isPresent()) {
            findings.error(
                    "spec.keepaliveTime", "is longer than spec.holdTime", "Remove it to use a third of the hold time");
        }
        Optional<Duration> retry = duration("spec.connectTime", typed.connect(), findings);
        retry.ifPresent(gap -> findings.checkRange("spec.connectTime, in seconds,", gap.toSeconds(), 1, MOST_SECONDS));
        return new PeerTimers((int) seconds, keepalive.filter(Duration::isPositive), retry);
    }

    private static Optional<Duration> duration(String field, String typed, Findings findings) {
        Optional<Duration> parsed = GoDuration.parse(typed);
        if (parsed.isEmpty() && !typed.isEmpty()) {
            findings.error(field, "is " + Problem.quote(typed), "Write a time with its unit, such as 90s or 1m30s");
        }
        return parsed;
    }
}
