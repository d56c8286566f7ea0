package dev.foghorn.protocol.layer2;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.NEVER;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.protocol.liveness.Footing;
import dev.foghorn.protocol.liveness.Membership;

/** What a holder does after it has been cut off: finds out what it has lost, and then calls its clients back. */
final class Homecoming {
    /** Speakers that we can talk to have told us what they hold by then. */
    private static final long ASK_AFTER = millis(250);

    private static final long RIVALS_HEARD_WITHIN = seconds(2);

    private final Membership membership;
    private final Holdings holdings;
    private final Tenures tenures;
    private final Inquiries inquiries;
    private boolean away;
    private long askAt = NEVER;
    private boolean asked;
    private long renewedAt = LONG_AGO;

    Homecoming(Membership membership, Holdings holdings, Tenures tenures, Inquiries inquiries) {
        this.membership = membership;
        this.holdings = holdings;
        this.tenures = tenures;
        this.inquiries = inquiries;
    }

    /** Returns the next deadline. */
    long advance(long now) {
        if (membership.contact().footing() != Footing.SURE) {
            away = true;
            askAt = membership.contact().isIsolated() ? NEVER : Math.min(askAt, now + ASK_AFTER);
            asked &= askAt != NEVER;
            if (!asked && now >= askAt) {
                asked = true;
                askThoseUnheard(now);
            }
            return asked ? NEVER : askAt;
        }
        if (membership.contact().rejoinedAt() > renewedAt) {
            if (now < membership.contact().rejoinedAt() + RIVALS_HEARD_WITHIN) {
                return membership.contact().rejoinedAt() + RIVALS_HEARD_WITHIN;
            }
            away = true;
        }
        if (away && holdings.isSettled()) {
            away = asked = false;
            renewedAt = now;
            askAt = NEVER;
            // Someone may have announced our addresses while we could not hear, and since have forgotten that it did.
            holdings.all().forEach(holding -> tenures.renew(holding, now));
        }
        return NEVER;
    }

    private void askThoseUnheard(long now) {
        if (membership.contact().hasUnheardPeers()) {
            holdings.all().stream()
                    .filter(holding -> holding.tenure != null)
                    .forEach(holding -> inquiries.ask(holding, now));
        }
    }
}
