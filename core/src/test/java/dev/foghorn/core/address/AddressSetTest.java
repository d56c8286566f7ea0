package dev.foghorn.core.address;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class AddressSetTest {
    /** Sixteen addresses around the point where the low 64 bits carry into the high ones. */
    private static final List<IpAddress> WINDOW = Stream.iterate(
                    IpAddress.of("2001:db8::ffff:ffff:ffff:fff8"),
                    address -> address.next().orElseThrow())
            .limit(17)
            .toList();

    @Property
    void agreesWithAPlainSet(@ForAll List<@IntRange(max = 15) Integer> toggles, @ForAll @IntRange(max = 12) int from) {
        var runs = new AddressSet();
        var plain = new TreeSet<IpAddress>();
        for (int toggle : toggles) {
            IpAddress address = WINDOW.get(toggle);
            if (plain.add(address)) {
                runs.add(address);
            } else {
                plain.remove(address);
                runs.remove(address);
            }
        }
        IpAddress start = WINDOW.get(from);
        var range = new AddressRange(start, WINDOW.get(from + 3));

        assertThat(runs.nextPresent(start)).isEqualTo(Optional.ofNullable(plain.ceiling(start)));
        assertThat(runs.nextAbsent(start))
                .isEqualTo(WINDOW.stream()
                        .skip(from)
                        .filter(address -> !plain.contains(address))
                        .findFirst());
        assertThat(runs.countIn(range))
                .isEqualTo(plain.stream().filter(range::contains).count());
    }

    @Test
    void aSearchEndsWithItsFamily() {
        var set = new AddressSet();
        set.add(IpAddress.of("::"));
        assertThat(set.nextPresent(IpAddress.of("192.0.2.1"))).isEmpty();

        set.add(IpAddress.of("255.255.255.255"));
        assertThat(set.nextAbsent(IpAddress.of("255.255.255.255"))).isEmpty();
    }
}
