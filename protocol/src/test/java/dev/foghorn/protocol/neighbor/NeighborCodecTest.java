package dev.foghorn.protocol.neighbor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.protocol.neighbor.NeighborMessage.Announcement;
import dev.foghorn.protocol.neighbor.NeighborMessage.Question;
import dev.foghorn.protocol.neighbor.NeighborMessage.Station;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The lab checks these frames against Linux's own. Here they are checked against each other, and against damage. */
class NeighborCodecTest {
    private static final Mac CLIENT = Mac.of("02:00:00:00:00:c8");
    private static final Mac NODE = Mac.of("02:00:00:00:00:0b");
    private static final Mac ABSENT = Mac.of("02:00:00:00:00:0c");
    private static final int IPV6_HOP_LIMIT = 21;

    static List<NeighborMessage> messages() {
        return Stream.of(List.of("192.0.2.10", "192.0.2.200"), List.of("2001:db8::10", "fe80::c8"))
                .flatMap(pair -> {
                    IpAddress address = IpAddress.of(pair.getFirst());
                    boolean arp = !pair.getFirst().contains(":");
                    var node = new Station(NODE, arp ? address : IpAddress.of("fe80::b"));
                    var question = new Question(new Station(CLIENT, IpAddress.of(pair.getLast())), address);
                    return Stream.<NeighborMessage>of(
                            question,
                            question.answer(node, NODE),
                            question.answer(node, ABSENT),
                            new Announcement(node, address, NODE, arp));
                })
                .toList();
    }

    @ParameterizedTest
    @MethodSource("messages")
    void whatIsWrittenReadsBack(NeighborMessage message) {
        assertThat(NeighborCodec.decode(encode(message))).isEqualTo(message);
    }

    @ParameterizedTest
    @ValueSource(ints = {IPV6_HOP_LIMIT, 30, 56, 70, 85})
    void aSolicitationThatWasRoutedOrDamagedIsIgnored(int offset) {
        ByteBuffer frame = encode(messages().get(4));

        assertThat(NeighborCodec.decode(frame.put(offset, (byte) (frame.get(offset) - 1))))
                .isNull();
    }

    @Property(tries = 5000)
    void noDamageMakesTheDecoderThrowOrReadPastTheFrame(
            @ForAll @IntRange(max = 7) int which,
            @ForAll @IntRange(max = 85) int offset,
            @ForAll byte value,
            @ForAll @IntRange(max = 86) int length) {
        ByteBuffer frame = encode(messages().get(which));
        int whole = which < 4 ? 42 : frame.limit();
        frame.limit(frame.capacity()).put(offset, value).limit(length);

        NeighborMessage decoded = NeighborCodec.decode(frame);

        assertThat(decoded == null || length >= whole).isTrue();
    }

    private static ByteBuffer encode(NeighborMessage message) {
        return NeighborCodec.encode(message, ByteBuffer.allocate(128));
    }
}
