package dev.foghorn.core.address;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IpAddressTest {
    @ParameterizedTest
    @CsvSource({
        "' 192.0.2.10 ', 192.0.2.10",
        "255.255.255.255, 255.255.255.255",
        "2001:0DB8:0000:0000:0000:0000:0000:0010, 2001:db8::10",
        "2001:db8:0:1:1:1:1:1, 2001:db8:0:1:1:1:1:1",
        "2001:db8:0:0:1:0:0:1, 2001:db8::1:0:0:1",
        "::ffff:192.0.2.1, 192.0.2.1"
    })
    void readsWhatPeopleTypeAndPrintsItCanonically(String typed, String canonical) {
        assertThat(IpAddress.of(typed)).hasToString(canonical);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "7",
                "192.0.2",
                "192.0.2.256",
                "192.0.2.010",
                "192.0.2.0/24",
                "192.0.2.*",
                "192.0.2.1-9",
                "fe80::1%eth0",
                "example.com"
            })
    void refusesAnythingButOneUnambiguousAddress(String typed) {
        assertThat(IpAddress.parse(typed)).isEmpty();
    }

    @Test
    void sortsUnsignedWithIpv4First() {
        assertThat(Stream.of("fd00::1", "2001:db8::8000:0:0:0", "2001:db8::1", "203.0.113.1", "10.0.0.1")
                        .map(IpAddress::of)
                        .sorted())
                .map(IpAddress::toString)
                .containsExactly("10.0.0.1", "203.0.113.1", "2001:db8::1", "2001:db8:0:0:8000::", "fd00::1");
    }
}
