package dev.foghorn.protocol.bgp;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.foghorn.core.bgp.Attributes;
import java.nio.ByteBuffer;

class BgpFuzz {
    /** The first byte picks a state. A marker is too long to guess, so each 0xFE stands for one. */
    @FuzzTest(maxDuration = "10s")
    void whateverAPeerSendsEndsAtMostItsSession(byte[] input) {
        if (input == null || input.length == 0) {
            return;
        }
        FakeRouter router = FakeRouter.external();
        router.want("192.0.2.7/32", Attributes.PLAIN);
        switch (input[0] & 3) {
            case 0 -> router.establish();
            case 1 -> router.accept().say(FakeRouter.open(64501, 90, FakeRouter.MODERN));
            default -> router.accept();
        }
        ByteBuffer stream = ByteBuffer.allocate(input.length * Wire.MARKER_BYTES);
        for (int i = 1; i < input.length; i++) {
            stream = input[i] == (byte) 0xFE ? stream.putLong(-1).putLong(-1) : stream.put(input[i]);
        }

        router.say(stream.flip());

        assertThat(router.open).isEqualTo(router.session.lastError().isEmpty());
        assertThat(!router.open || stream.remaining() < Wire.MOST_BYTES).isTrue();
    }
}
