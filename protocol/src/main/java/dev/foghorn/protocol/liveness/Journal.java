package dev.foghorn.protocol.liveness;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.link.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What this speaker tells the others: its links and its claims, each under the version at which it last changed. A peer
 * says which version it has, and gets only what is newer.
 */
final class Journal {
    /** With IPv6 addresses, a page still fits the smallest MTU. */
    private static final int CLAIMS_PER_PAGE = 36;

    private static final int SPARE_WITHDRAWALS = 4096;

    private final NavigableMap<Long, Claim> claims = new TreeMap<>();
    private final Map<IpAddress, Long> versions = new HashMap<>();
    private List<Link> links = List.of();
    private long linksVersion;
    private long start;
    private long latest;
    private int withdrawals;

    long latest() {
        return latest;
    }

    List<Link> links() {
        return links;
    }

    void record(List<Link> next) {
        if (!next.equals(links)) {
            links = next;
            linksVersion = ++latest;
        }
    }

    void record(Claim claim) {
        Long version = versions.get(claim.address());
        Claim before = version == null ? null : claims.get(version);
        if (claim.equals(before)) {
            return;
        }
        if (before != null) {
            claims.remove(version);
            withdrawals -= before.kind().answers() ? 0 : 1;
        }
        append(claim);
        withdrawals += claim.kind().answers() ? 0 : 1;
        if (withdrawals > SPARE_WITHDRAWALS + claims.size() / 2) {
            startOver();
        }
    }

    private void append(Claim claim) {
        claims.put(++latest, claim);
        versions.put(claim.address(), latest);
    }

    /** Withdrawals would pile up for ever. Without them, every peer has to read the journal from its start. */
    private void startOver() {
        List<Claim> live =
                claims.values().stream().filter(claim -> claim.kind().answers()).toList();
        claims.clear();
        versions.clear();
        withdrawals = 0;
        start = ++latest;
        linksVersion = ++latest;
        live.forEach(this::append);
    }

    /** The links have a page to themselves, since a node may have many. */
    Update pageAfter(long version) {
        long from = Math.max(version, start);
        long to = from < linksVersion ? linksVersion - 1 : latest;
        var page = new ArrayList<Claim>();
        for (Map.Entry<Long, Claim> entry : claims.subMap(from, false, to, true).entrySet()) {
            if (page.size() == CLAIMS_PER_PAGE) {
                to = entry.getKey() - 1;
                break;
            }
            page.add(entry.getValue());
        }
        return page.isEmpty() && from < linksVersion
                ? new Update(from == start, from, linksVersion, Optional.of(links), List.of())
                : new Update(from == start, from, to, Optional.empty(), page);
    }
}
