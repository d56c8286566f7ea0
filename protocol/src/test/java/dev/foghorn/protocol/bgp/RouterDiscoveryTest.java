package dev.foghorn.protocol.bgp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterDiscoveryTest {
    private final RouterDiscovery discovery = new RouterDiscovery();

    @ParameterizedTest
    @CsvSource({
        "fe80::1, 255, 16, true",
        "fe80::1, 254, 16, false",
        "2001:db8::1, 255, 16, false",
        "fe80::1, 255, 15, false"
    })
    void onlyAWholeAdvertisementFromThisLinkNamesTheRouter(String sender, int hopLimit, int length, boolean believed) {
        discovery.heard(ByteBuffer.allocate(length).put(0, (byte) 134), IpAddress.of(sender), hopLimit);

        assertThat(discovery.router().isPresent()).isEqualTo(believed);
    }

    @Test
    void weNeverOfferOurselvesAsADefaultRouter() {
        var sent = new HashMap<String, ByteBuffer>();

        discovery.advance(true, (message, to) -> sent.put(to.toString(), message), 0);

        assertThat(sent)
                .isEqualTo(Map.of("ff02::1", bytes("86" + "00".repeat(15)), "ff02::2", bytes("85" + "00".repeat(7))));
    }

    private static ByteBuffer bytes(String hex) {
        return ByteBuffer.wrap(HexFormat.of().parseHex(hex));
    }
}
