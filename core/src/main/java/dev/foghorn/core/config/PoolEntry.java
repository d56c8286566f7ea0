package dev.foghorn.core.config;

import dev.foghorn.core.address.AddressAdvice;
import dev.foghorn.core.address.AddressRange;
import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads one entry of a pool's {@code spec.addresses}: a CIDR, a range, or a single address. */
final class PoolEntry {
    // Web pages and word processors turn a hyphen into one of its many relatives, and a blank into a no-break space.
    private static final Pattern DASH = Pattern.compile("[\\p{Pd}\\u2212]");
    private static final Pattern BLANK = Pattern.compile("[\\h\\v]");
    private static final Pattern LENGTH = Pattern.compile("[0-9]{1,3}");

    private final String field;
    private final String typed;
    private final Findings findings;

    PoolEntry(String field, String typed, Findings findings) {
        this.field = field;
        this.typed = typed;
        this.findings = findings;
    }

    /** The range, or nothing if the findings now hold an error. */
    Optional<AddressRange> read() {
        String text = BLANK.matcher(typed).replaceAll(" ").strip();
        if (text.contains(",")) {
            return refuse("which holds a comma", "Give each range a list entry of its own");
        }
        String[] ends = DASH.split(text, -1);
        String[] cidr = text.split("/", -1);
        if (ends.length == 1 && cidr.length == 1) {
            return address(text).map(only -> new AddressRange(only, only));
        }
        if (ends.length == 2 && cidr.length == 1) {
            return address(ends[0]).flatMap(first -> rangeFrom(first, ends[1].strip()));
        }
        if (ends.length == 1 && cidr.length == 2) {
            return address(cidr[0]).flatMap(member -> block(member, cidr[1].strip()));
        }
        return refuse("which is neither a CIDR nor a range", "Write either 192.0.2.0/24 or 192.0.2.10-192.0.2.20");
    }

    private Optional<AddressRange> rangeFrom(IpAddress first, String end) {
        if (first.family() == Family.IPV4 && LENGTH.matcher(end).matches()) {
            String network = first.toString().substring(0, first.toString().lastIndexOf('.') + 1);
            return refuse("whose end is cut short", "Write both ends in full: " + first + "-" + network + end);
        }
        return address(end).flatMap(last -> {
            if (first.family() != last.family()) {
                return refuse("which mixes IPv4 and IPv6", "Give each family an entry of its own");
            }
            if (first.compareTo(last) > 0) {
                return refuse("which runs backwards", "Write " + new AddressRange(last, first));
            }
            return Optional.of(new AddressRange(first, last));
        });
    }

    private Optional<AddressRange> block(IpAddress member, String length) {
        int bits = member.family().bits();
        if (!LENGTH.matcher(length).matches() || Integer.parseInt(length) > bits) {
            return refuse("whose prefix length is not valid", "Use a number from 0 to " + bits);
        }
        AddressRange block = AddressRange.block(member, Integer.parseInt(length));
        if (!block.first().equals(member)) {
            findings.warning(
                    field,
                    "is %s, which means the whole block, starting at %s".formatted(Problem.quote(typed), block.first()),
                    "Write %s to start at %s, or %s/%s for the block"
                            .formatted(new AddressRange(member, block.last()), member, block.first(), length));
        }
        return Optional.of(block);
    }

    private Optional<IpAddress> address(String text) {
        return IpAddress.parse(text)
                .or(() -> refuse(
                        text.strip().equals(typed)
                                ? "which is not an IP address"
                                : "in which " + Problem.quote(text.strip()) + " is not an IP address",
                        AddressAdvice.mendFor(text)));
    }

    private <T> Optional<T> refuse(String why, String mend) {
        findings.error(field, "is " + Problem.quote(typed) + ", " + why, mend);
        return Optional.empty();
    }
}
