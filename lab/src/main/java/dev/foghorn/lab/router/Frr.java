package dev.foghorn.lab.router;

import static dev.foghorn.core.address.Family.IPV4;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.router.Sessions.Feature;
import dev.foghorn.lab.support.Shell;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** FRRouting: zebra, bgpd and bfdd. */
final class Frr extends Router {
    private static final Pattern BANDWIDTH = Pattern.compile("LB:\\d+:(\\d+)");

    Frr(Host host) {
        super(host);
    }

    @Override
    String configuration(Sessions sessions) {
        String paths = sessions.when(Feature.ONE_PATH, "maximum-paths 1\n");
        return """
                ip nht resolve-via-default
                bfd
                 profile fast
                  receive-interval 50
                  transmit-interval 50
                  %s
                 exit
                exit
                router bgp %d
                 bgp router-id %s
                 no bgp ebgp-requires-policy
                 no bgp default ipv4-unicast
                 bgp bestpath as-path multipath-relax
                 %s
                %s
                 address-family ipv4 unicast
                %s
                 exit-address-family
                 address-family ipv6 unicast
                %s
                 exit-address-family
                """.formatted(
                        sessions.when(Feature.BFD_ECHO, "echo-mode"),
                        sessions.asn,
                        host.address(IPV4),
                        sessions.when(Feature.GRACEFUL_RESTART, "bgp graceful-restart"),
                        sessions.each(remote -> neighbor(sessions, remote)),
                        paths + sessions.each(Frr::activate),
                        sessions.has(Feature.NO_IPV6) ? "" : paths + sessions.each(Frr::activate));
    }

    private String neighbor(Sessions sessions, Sessions.Remote remote) {
        return Stream.of(
                        (remote.link().isEmpty() ? "" : "interface ") + "remote-as " + remote.asn(),
                        "passive",
                        sessions.password.isEmpty() ? "" : "password " + sessions.password,
                        sessions.when(Feature.MULTIHOP, "ebgp-multihop 5"),
                        sessions.when(
                                Feature.MULTIHOP,
                                "update-source " + host.address(remote.address().family())),
                        sessions.when(Feature.BFD, "bfd profile fast"),
                        sessions.when(Feature.EXTENDED_NEXT_HOP, "capability extended-nexthop"),
                        sessions.when(Feature.NO_CAPABILITIES, "dont-capability-negotiate"))
                .filter(setting -> !setting.isEmpty())
                .map(setting -> " neighbor " + nameOf(remote) + " " + setting + "\n")
                .collect(joining());
    }

    private static String activate(Sessions.Remote remote) {
        return "  neighbor " + nameOf(remote) + " activate\n";
    }

    private static String nameOf(Sessions.Remote remote) {
        return remote.link().isEmpty() ? remote.address().toString() : remote.link();
    }

    @Override
    void launch(Path configuration) {
        // Each daemon makes a folder under /var/tmp/frr, which would outlive the sandbox.
        Shell.run("""
                mkdir -p /var/tmp/frr /etc/frr/%1$s
                mountpoint -q /var/tmp/frr || mount -t tmpfs lab /var/tmp/frr
                touch /etc/frr/%1$s/vtysh.conf
                """.formatted(host.name()));
        for (String name : List.of("zebra", "bfdd", "bgpd")) {
            Daemon daemon =
                    run(name, "/usr/lib/frr/%s -N %s -f /dev/null -P 0 --log stdout".formatted(name, host.name()));
            awaitFile(daemon, name + ".vty");
        }
        host.run("vtysh -N %s -f %s".formatted(host.name(), configuration));
    }

    @Override
    public String ask(String command) {
        return host.run("vtysh -N %s -c '%s'".formatted(host.name(), command.replace("\n", "' -c '")));
    }

    @Override
    public List<Route> routes(Prefix prefix) {
        String family = prefix.family().toString().toLowerCase(Locale.ROOT);
        return json("show bgp %s unicast %s".formatted(family, prefix))
                .path("paths")
                .valueStream()
                .map(Frr::route)
                .toList();
    }

    private static Route route(JsonNode path) {
        BiFunction<String, String, Stream<String>> words = (field, kind) -> Stream.of(
                        path.path(field).path("string").asString("").split(" ", -1))
                .filter(word -> !word.isEmpty())
                .map(word -> kind + word);
        return new Route(
                IpAddress.of(path.at("/nexthops/0/ip").asString()),
                path.path("origin").asString(),
                path.at("/aspath/string").asString().replace("Local", ""),
                path.path("locPrf").asLong(100),
                path.has("metric") ? OptionalLong.of(path.path("metric").asLong()) : OptionalLong.empty(),
                Stream.concat(words.apply("community", ""), words.apply("largeCommunity", "large:"))
                        .map(community -> community.equals("no-export") ? "65535:65281" : community)
                        .collect(toSet()),
                BANDWIDTH
                        .matcher(path.at("/extendedCommunity/string").asString(""))
                        .results()
                        .mapToLong(bytes -> Route.megabits(Double.parseDouble(bytes.group(1))))
                        .sum());
    }

    @Override
    public int established() {
        return Collections.frequency(json("show bgp neighbors").findValuesAsString("bgpState"), "Established");
    }

    @Override
    public int bfdSessionsUp() {
        return Collections.frequency(json("show bfd peers").findValuesAsString("status"), "up");
    }

    @Override
    public void requestRefresh() {
        ask("clear bgp ipv4 unicast * soft in");
    }

    @Override
    public void shutDown(IpAddress neighbor, String message) {
        ask("configure terminal\nrouter bgp\nneighbor %s shutdown message %s".formatted(neighbor, message));
    }

    private JsonNode json(String command) {
        return JsonMapper.shared().readTree(ask(command + " json"));
    }
}
