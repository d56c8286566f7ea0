package dev.foghorn.lab.router;

import static dev.foghorn.core.address.Family.IPV4;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.router.Sessions.Feature;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** GoBGP 3, which keeps a table but forwards nothing, and has neither BFD nor router advertisements. */
final class GoBgp extends Router {
    private static final int ESTABLISHED = 6;

    GoBgp(Host host) {
        super(host);
    }

    @Override
    String configuration(Sessions sessions) {
        return "global: {config: {as: %d, router-id: %s}}\nneighbors:\n".formatted(sessions.asn, host.address(IPV4))
                + sessions.each(remote -> neighbor(sessions, remote));
    }

    private static String neighbor(Sessions sessions, Sessions.Remote remote) {
        boolean graceful = sessions.has(Feature.GRACEFUL_RESTART);
        String family =
                "{config: {afi-safi-name: %s-unicast}, mp-graceful-restart: {config: {enabled: " + graceful + "}}}";
        return """
                - config: {neighbor-address: "%s", peer-as: %d, auth-password: "%s"}
                  transport: {config: {passive-mode: true}}
                  ebgp-multihop: {config: {enabled: %s, multihop-ttl: 5}}
                  graceful-restart: {config: {enabled: %s}}
                  afi-safis: [%s]
                """.formatted(
                remote.address(),
                remote.asn(),
                sessions.password,
                sessions.has(Feature.MULTIHOP),
                graceful,
                family.formatted("ipv4") + (sessions.has(Feature.NO_IPV6) ? "" : ", " + family.formatted("ipv6")));
    }

    @Override
    void launch(Path configuration) {
        Daemon daemon = run(
                "gobgpd", "gobgpd -t yaml -f %s --api-hosts 127.0.0.1:50051 --pprof-disable".formatted(configuration));
        daemon.await("listens", () -> !host.run("ss -Htln 'sport = :179'").isEmpty());
    }

    @Override
    public String ask(String command) {
        return host.run("gobgp " + command);
    }

    @Override
    public List<Route> routes(Prefix prefix) {
        String family = prefix.family().toString().toLowerCase(Locale.ROOT);
        return json("global rib -a " + family)
                .path(prefix.toString())
                .valueStream()
                .map(GoBgp::route)
                .toList();
    }

    private static Route route(JsonNode path) {
        Function<Integer, JsonNode> attribute = type -> path.path("attrs")
                .valueStream()
                .filter(any -> any.path("type").asInt() == type)
                .findFirst()
                .orElse(path.path("absent"));
        Stream<String> standard = attribute
                .apply(8)
                .path("communities")
                .valueStream()
                .map(number -> (number.asLong() >> Short.SIZE) + ":" + (number.asLong() & 0xFFFF));
        Stream<String> large = attribute
                .apply(32)
                .path("value")
                .valueStream()
                .map(parts -> parts.valueStream().map(JsonNode::asString).collect(joining(":", "large:", "")));
        return new Route(
                IpAddress.of(path.findValuesAsString("nexthop").getFirst()),
                List.of("IGP", "EGP", "incomplete")
                        .get(attribute.apply(1).path("value").asInt()),
                attribute
                        .apply(2)
                        .at("/as_paths/0/asns")
                        .valueStream()
                        .map(JsonNode::asString)
                        .collect(joining(" ")),
                attribute.apply(5).path("value").asLong(100),
                attribute.apply(4).findValues("metric").stream()
                        .mapToLong(JsonNode::asLong)
                        .findFirst(),
                Stream.concat(standard, large).collect(toSet()),
                Route.megabits(attribute.apply(16).at("/value/0/bandwidth").asDouble(0)));
    }

    @Override
    public int established() {
        return (int) json("neighbor").findValues("session_state").stream()
                .filter(state -> state.asInt() == ESTABLISHED)
                .count();
    }

    @Override
    public void requestRefresh() {
        throw new UnsupportedOperationException("GoBGP keeps what it is sent, and never asks again");
    }

    @Override
    public void shutDown(IpAddress neighbor, String message) {
        ask("neighbor %s shutdown --reason '%s'".formatted(neighbor, message));
    }

    private JsonNode json(String command) {
        return JsonMapper.shared().readTree(ask("--json " + command));
    }
}
