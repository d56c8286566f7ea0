package dev.foghorn.protocol.bfd;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.BfdSettings;
import dev.foghorn.protocol.time.Nanos;
import java.nio.ByteBuffer;

class BfdFuzz {
    @FuzzTest(maxDuration = "5s")
    void noPacketsCrashAMonitorOrMakeItSpin(byte[] input) {
        if (input == null) {
            return;
        }
        new EchoFrames(IpAddress.of("10.0.0.11"), IpAddress.of("10.0.0.1")).read(ByteBuffer.wrap(input));
        var end = new BfdEnd(new BfdSettings(50, 50, 3, 50, false, 1), false, 1);
        for (int at = 0; at < input.length; at += BfdPacket.BYTES) {
            ByteBuffer datagram = ByteBuffer.wrap(input, at, input.length - at).slice();
            BfdPacket packet = BfdPacket.read(datagram.duplicate());
            if (packet != null) {
                assertThat(BfdPacket.read(packet.writeTo(ByteBuffer.allocate(BfdPacket.BYTES))
                                .flip()))
                        .isEqualTo(packet);
            }
            long now = Nanos.millis(at);
            end.monitor.receive(datagram, 255, now);
            assertThat(end.monitor.advance(now)).isGreaterThan(now);
        }
    }
}
