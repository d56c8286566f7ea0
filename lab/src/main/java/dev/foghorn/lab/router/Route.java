package dev.foghorn.lab.router;

import dev.foghorn.core.address.IpAddress;
import java.util.OptionalLong;
import java.util.Set;

/**
 * One path to a prefix, as a router shows it.
 *
 * @param asPath numbers with blanks between them
 * @param localPref routers fill this in for an external path
 * @param communities as a BGPAdvertisement spells them
 * @param megabits the link bandwidth; 0 for none
 */
public record Route(
        IpAddress nextHop,
        String origin,
        String asPath,
        long localPref,
        OptionalLong med,
        Set<String> communities,
        long megabits) {
    static long megabits(double bytesPerSecond) {
        return Math.round(bytesPerSecond / 125_000);
    }
}
