package dev.foghorn.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foghorn.core.address.IpAddress;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class UnderstudyTest {
    private static final IpAddress LOOPBACK = IpAddress.of("127.0.0.1");
    private static final long SOON = TimeUnit.MILLISECONDS.toNanos(5);

    @Test
    void itRepeatsTheLatestDatagramUnaidedUntilItStandsDown() throws IOException {
        try (var router = new java.net.DatagramSocket(0, InetAddress.getByAddress(LOOPBACK.toBytes()));
                TtlSocket socket = TtlSocket.udp(new Endpoint(LOOPBACK, 0), "")) {
            socket.connect(new Endpoint(LOOPBACK, router.getLocalPort()));
            var heard = new DatagramPacket(new byte[64], 64);
            try (var understudy = new Understudy(socket)) {
                understudy.standBy(UTF_8.encode("put off"), TimeUnit.HOURS.toNanos(1), SOON);
                understudy.standBy(UTF_8.encode("up"), SOON, SOON);

                router.setSoTimeout(30_000);
                for (int i = 0; i < 3; i++) {
                    router.receive(heard);
                    assertThat(new String(heard.getData(), 0, heard.getLength(), UTF_8))
                            .isEqualTo("up");
                }

                understudy.standDown();
                router.setSoTimeout(300);
                assertThatThrownBy(() -> {
                            for (int backlog = 0; backlog < 2000; backlog++) {
                                router.receive(heard);
                            }
                        })
                        .isInstanceOf(SocketTimeoutException.class);
            }
        }
    }
}
