package dev.foghorn.protocol.liveness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.election.ProxyHealth;
import dev.foghorn.core.link.Link;
import dev.foghorn.core.link.LinkAddress;
import dev.foghorn.protocol.bfd.BfdPacket;
import dev.foghorn.protocol.bfd.BfdState;
import dev.foghorn.protocol.bfd.BfdTimers;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BeatCodecTest {
    private static final Link LINK = new Link(
            "eth0",
            Mac.of("02:00:00:00:00:0b"),
            Link.State.RECOVERING,
            Set.of(Family.IPV4, Family.IPV6),
            List.of(LinkAddress.of("10.1.0.11/16")));
    private static final Beat BEAT = new Beat(
            new BfdPacket(
                    BfdState.UP,
                    0,
                    BfdPacket.Handshake.POLL,
                    false,
                    1,
                    2,
                    new BfdTimers(25_000_000, 1_000_000_000, 0, 3)),
            "n1",
            new Beat.Seal(3, 4, 5, 6, 7),
            new Beat.Status(Phase.READY, ProxyHealth.FAILING, 6, 75, 9),
            8,
            true,
            "n3",
            Optional.of(new Update(
                    true,
                    0,
                    9,
                    Optional.of(List.of(LINK)),
                    List.of(new Claim(IpAddress.of("192.0.2.7"), Claim.Kind.OFFERED, 10)))));

    // Two releases talk to each other in every rollout, so these bytes must keep their meaning.
    private static final byte[] BYTES = HexFormat.of().parseHex("""
            20e00318 00000001 00000002 000061a8 000f4240 00000000
            01 0f 026e31
            0000000000000003 0000000000000004 0000000000000005 0000000000000006 0000000000000007
            02 02 06 004b 0000000000000009 0000000000000008 026e33
            0000000000000000 0000000000000009
            01 0465746830 02000000000b 01 020001 01 000a01000b10
            01 00c0000207 02 000000000000000a
            """.replaceAll("\\s", ""));

    @Test
    void theFormatIsFixed() {
        ByteBuffer written = ByteBuffer.allocate(BYTES.length);
        BeatCodec.write(BEAT, written);

        assertThat(written.array()).isEqualTo(BYTES);
        assertThat(BeatCodec.read(ByteBuffer.wrap(BYTES))).isEqualTo(BEAT);
    }

    @Test
    void fieldsThatALaterReleaseAppendsAreIgnored() {
        assertThat(BeatCodec.read(
                        ByteBuffer.allocate(BYTES.length + 9).put(BYTES).clear()))
                .isEqualTo(BEAT);
    }

    @Test
    void aPacketThatIsCutShortAnywhereIsMalformed() {
        for (int length = 0; length < BYTES.length; length++) {
            assertThat(BeatCodec.read(ByteBuffer.wrap(BYTES, 0, length))).isNull();
        }
    }

    @Property(tries = 5000)
    void noDamageMakesTheDecoderThrow(@ForAll @IntRange(max = 1000) int offset, @ForAll byte value) {
        Beat damaged = BeatCodec.read(ByteBuffer.wrap(BYTES.clone()).put(offset % BYTES.length, value));

        assertThat(BYTES[offset % BYTES.length] != value || BEAT.equals(damaged))
                .isTrue();
    }
}
