package dev.foghorn.lab.bgp;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.lab.support.Await.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.lab.router.Router;
import dev.foghorn.lab.router.Router.Kind;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Routers that send too much, or nonsense. */
class BgpUnrulyPeersIT extends BgpScenario {
    private static final String MARKER = "ff".repeat(16);
    private static final int PATIENCE_MILLIS = 45_000;

    @Test
    void anOversizedMessageEndsOnlyItsOwnSession() throws IOException {
        Router sound = birdOn(routerHost);
        advertise("all", "{}");
        web().expose();
        awaitEveryNode(sound, HOST_V4);
        Set<String> connections = sound.connections();
        ServerSocket listener = untilTheEnd(secondRouterHost.open(() ->
                ServerSocketChannel.open().bind(new InetSocketAddress(1179)).socket()));
        listener.setSoTimeout(PATIENCE_MILLIS);
        peer("unruly", "{}", secondRouterHost.address(IPV4), "peerPort: 1179", selecting(n1));

        try (Socket speaker = listener.accept()) {
            speaker.setSoTimeout(PATIENCE_MILLIS);
            String openAndKeepalive = MARKER + "001d0104fbf4005a0a01000300" + MARKER + "001304";
            speaker.getOutputStream().write(HexFormat.of().parseHex(openAndKeepalive + MARKER + "100102"));

            assertThat(HexFormat.of().formatHex(speaker.getInputStream().readAllBytes()))
                    .endsWith(MARKER + "00170301021001");
        }
        eventually(() -> assertThat(n1.speaker().log()).anyMatch(line -> line.contains("bad message length")));
        assertThat(sound.connections()).isEqualTo(connections);
    }

    @Test
    void aLargeTableIsDiscardedAndReachesNoKernel() {
        int size = 100_000;
        String table = IntStream.range(0, size)
                .mapToObj(i -> "route %d.%d.%d.0/24 blackhole;\n".formatted(100 + (i >> 16), (i >> 8) & 0xFF, i & 0xFF))
                .collect(joining());
        Router router = untilTheEnd(Kind.BIRD.on(routerHost)).start("""
                router id 10.1.0.1;
                protocol device {}
                protocol static { ipv4; %s }
                protocol bgp n1 { local as 64500; neighbor 10.1.0.11 as 64501; passive; ipv4 { import all; export all; }; }
                """.formatted(table));
        peer(router, selecting(n1));
        eventually(() -> assertThat(router.ask("show protocols all n1")).contains(size + " exported"));
        Set<String> connections = router.connections();

        advertise("all", "{}");
        web().expose();

        awaitVia(router, HOST_V4, n1);
        eventually(() ->
                assertThat(n1.run("ss -Htn state established 'dport = :179'")).startsWith("0 "));
        assertThat(router.connections()).isEqualTo(connections);
        assertThat(n1.run("ip route show root 100.0.0.0/7")).isEmpty();
    }
}
