package dev.foghorn.lab.router;

import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.host.Link;
import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.support.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The BGP, BFD and router discovery packets on a host's link, as tshark understands them. */
public final class Capture implements AutoCloseable {
    private static final String OF_INTEREST = "tcp port 179 or udp portrange 3784-3785 or udp port 4784 or icmp6";

    private final Daemon dumpcap;
    private final Path file;

    /** Returns once it is listening. */
    public Capture(Link link) {
        file = Sandbox.FILES.resolve(link + ".pcapng");
        Shell.run("rm -f " + file);
        dumpcap = new Daemon(
                link.host(),
                "dumpcap",
                List.of("dumpcap", "-q", "-i", link.name(), "-f", OF_INTEREST, "-w", file.toString()));
        dumpcap.start();
        dumpcap.await("captures", () -> Files.exists(file));
    }

    /** Each value of one field, in the packets so far that match a display filter. */
    public List<String> values(String filter, String field) {
        // The file's last packet may be half written, which is the only error to forgive.
        return Shell.run("tshark -n -r %1$s -Y '%2$s' -T fields -e %3$s 2>%1$s.log || grep -q 'cut short' %1$s.log"
                        .formatted(file, filter, field))
                .lines()
                .flatMap(line -> Stream.of(line.split(",", -1)))
                .filter(value -> !value.isEmpty())
                .toList();
    }

    /** What tshark finds wrong with the packets that match, leaving aside TCP's own affairs. */
    public List<String> complaints(String filter) {
        return values(
                "(%s) && (_ws.malformed || (_ws.expert.severity >= warning && !tcp.analysis.flags && !(tcp.flags.reset == 1)))"
                        .formatted(filter),
                "_ws.expert.message");
    }

    @Override
    public void close() {
        dumpcap.discard();
    }
}
