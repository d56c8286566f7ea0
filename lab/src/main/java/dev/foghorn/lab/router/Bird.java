package dev.foghorn.lab.router;

import static dev.foghorn.core.address.Family.IPV4;
import static java.util.stream.Collectors.toSet;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.router.Sessions.Feature;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** BIRD 2. */
final class Bird extends Router {
    private static final Pattern TUPLE = Pattern.compile("\\(([^)]*)\\)");
    private static final Pattern BANDWIDTH = Pattern.compile("unknown 0x(?:400)?4, \\d+, (\\d+)");

    Bird(Host host) {
        super(host);
    }

    @Override
    String configuration(Sessions sessions) {
        return """
                log stderr all;
                timeformat route "%%s.%%6f";
                timeformat protocol "%%s.%%6f";
                router id %1$s;
                protocol device {}
                protocol direct { ipv4; ipv6; }
                protocol static { ipv4; route 10.0.0.0/8 via 10.%2$d.0.1; }
                protocol kernel { %3$s ipv4 { export where source = RTS_BGP; }; }
                protocol kernel { %3$s ipv6 { export where source = RTS_BGP; }; }
                protocol bfd { interface "*" { interval 50 ms; multiplier 3; }; multihop { interval 50 ms; multiplier 3; }; }
                """.formatted(
                                host.address(IPV4),
                                host.address(IPV4).toBytes()[1],
                                sessions.has(Feature.ONE_PATH) ? "" : "merge paths;")
                + sessions.each(remote -> session(sessions, remote));
    }

    private String session(Sessions sessions, Sessions.Remote remote) {
        boolean unnumbered = !remote.link().isEmpty();
        String options = String.join(
                " ",
                sessions.has(Feature.MULTIHOP)
                        ? "multihop; source address "
                                + host.address(remote.address().family()) + ";"
                        : "direct;",
                unnumbered ? "interface \"" + remote.link() + "\";" : "",
                sessions.password.isEmpty() ? "" : "password \"" + sessions.password + "\";",
                // BIRD 2.0 takes even an administrative BFD shutdown for a failure, unless told to be graceful.
                sessions.when(Feature.BFD, sessions.has(Feature.GRACEFUL_RESTART) ? "bfd graceful;" : "bfd on;"),
                sessions.when(Feature.GRACEFUL_RESTART, "graceful restart on;"),
                sessions.when(Feature.NO_CAPABILITIES, "capabilities off;"),
                "ipv4 { import all; export none; " + sessions.when(Feature.EXTENDED_NEXT_HOP, "extended next hop on;")
                        + " };",
                sessions.has(Feature.NO_IPV6) ? "" : "ipv6 { import all; export none; };");
        return """
                protocol bgp %s { local as %d; neighbor %s as %d; passive; error wait time 1, 1; %s }
                %s
                """.formatted(
                protocolOf(remote.address()),
                sessions.asn,
                remote.address(),
                remote.asn(),
                options,
                unnumbered ? "protocol radv { interface \"" + remote.link() + "\" { max ra interval 4; }; }" : "");
    }

    @Override
    void launch(Path configuration) {
        Daemon bird = run("bird", "bird -f -c %s -s %s/bird.ctl".formatted(configuration, folder));
        bird.await("answers", () -> ask("show status").contains("up and running"));
    }

    @Override
    public String ask(String command) {
        return host.run("birdc -s %s/bird.ctl '%s' || true".formatted(folder, command));
    }

    @Override
    public List<Route> routes(Prefix prefix) {
        return Stream.of(ask("show route " + prefix + " all").split("Type: BGP", -1))
                .skip(1)
                .map(Bird::route)
                .toList();
    }

    private static Route route(String shown) {
        Function<String, String> field = name -> Pattern.compile("BGP\\." + name + ": *(.*)")
                .matcher(shown)
                .results()
                .map(match -> match.group(1).strip())
                .findFirst()
                .orElse("");
        BiFunction<String, String, Stream<String>> tuples = (name, kind) -> TUPLE.matcher(field.apply(name))
                .results()
                .map(tuple -> kind + tuple.group(1).replaceAll(", ?", ":"));
        return new Route(
                IpAddress.of(field.apply("next_hop").replaceFirst("^:: ", "").split(" ", -1)[0]),
                field.apply("origin"),
                field.apply("as_path"),
                Long.parseLong(field.apply("local_pref")),
                Stream.of(field.apply("med"))
                        .filter(med -> !med.isEmpty())
                        .mapToLong(Long::parseLong)
                        .findFirst(),
                Stream.concat(tuples.apply("community", ""), tuples.apply("large_community", "large:"))
                        .collect(toSet()),
                BANDWIDTH
                        .matcher(field.apply("ext_community"))
                        .results()
                        .mapToLong(
                                bits -> Route.megabits(Float.intBitsToFloat(Integer.parseUnsignedInt(bits.group(1)))))
                        .sum());
    }

    @Override
    public int established() {
        return (int) ask("show protocols")
                .lines()
                .filter(line -> line.contains("Established"))
                .count();
    }

    @Override
    public int bfdSessionsUp() {
        return (int) ask("show bfd sessions")
                .lines()
                .filter(line -> line.contains(" Up "))
                .count();
    }

    @Override
    public void requestRefresh() {
        ask("reload in \"from_*\"");
    }

    @Override
    public void shutDown(IpAddress neighbor, String message) {
        ask("disable %s \"%s\"".formatted(protocolOf(neighbor), message));
    }

    private static String protocolOf(IpAddress neighbor) {
        return "from_" + neighbor.toString().replaceAll("\\W", "_");
    }
}
