package dev.foghorn.app.bgp;

import static dev.foghorn.protocol.time.Nanos.NEVER;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.foghorn.core.bgp.BfdSettings;
import dev.foghorn.core.link.HostLink;
import dev.foghorn.linux.Endpoint;
import dev.foghorn.linux.SystemCallException;
import dev.foghorn.linux.TtlSocket;
import dev.foghorn.protocol.bfd.BfdMonitor;
import dev.foghorn.protocol.time.Nanos;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The BFD sessions that the peers ask for. Peers on one path share a session (RFC 5882 §2), and paths share sockets. */
final class BfdPaths {
    private static final long RETRY = Nanos.seconds(5);

    /**
     * Changes wait this long. A session that is withdrawn and asked for again never notices, and a Cease gets to the router
     * before the BFD shutdown, which it might answer by keeping our routes for a graceful restart.
     */
    private static final long SETTLE = Nanos.millis(100);

    record Request(BfdPath.Route route, BfdSettings profile, Consumer<String> onFailure) {}

    private record Port(Endpoint local, String device) {
        static Port of(BfdPath.Route route) {
            return new Port(new Endpoint(route.local(), route.port()), route.device());
        }
    }

    private final Host host;
    private final Map<String, Request> requests = new TreeMap<>();
    private final Map<BfdPath.Route, BfdPath> paths = new HashMap<>();
    private final Map<Port, TtlSocket> listeners = new HashMap<>();
    private Map<String, Integer> deviceIndexes = Map.of();
    private long reconcileAt = NEVER;

    BfdPaths(Host host) {
        this.host = host;
    }

    void set(String peer, Optional<Request> request) {
        requests.compute(peer, (_, _) -> request.orElse(null));
        reconcileAt = Math.min(reconcileAt, host.loop.now() + SETTLE);
    }

    Optional<BfdPath> of(String peer) {
        return Optional.ofNullable(requests.get(peer)).map(request -> paths.get(request.route()));
    }

    long advance(long now) {
        if (now >= reconcileAt) {
            reconcile(now);
        }
        long deadline = NEVER;
        for (BfdPath path : paths.values()) {
            deadline = Math.min(deadline, path.advance(now));
        }
        return deadline;
    }

    long nextChangeAt() {
        return reconcileAt;
    }

    void shutDown(long now) {
        requests.clear();
        reconcile(now);
    }

    private void reconcile(long now) {
        var wanted = new HashMap<BfdPath.Route, BfdSettings>();
        requests.values().forEach(request -> wanted.putIfAbsent(request.route(), request.profile()));
        // A socket stays bound to a device that has been deleted, even when another takes its name.
        Map<String, Integer> before = deviceIndexes;
        deviceIndexes = host.links.stream().collect(toMap(HostLink::name, HostLink::index, (first, _) -> first));
        Set<BfdPath.Route> intact = wanted.keySet().stream()
                .filter(route -> Objects.equals(before.get(route.device()), deviceIndexes.get(route.device())))
                .collect(toSet());
        retain(paths, intact, path -> path.shutDown(now));
        retain(listeners, intact.stream().map(Port::of).collect(toSet()), host::close);
        reconcileAt = NEVER;
        wanted.forEach((route, profile) -> {
            BfdPath path =
                    paths.computeIfAbsent(route, _ -> new BfdPath(route, profile, host, why -> failed(route, why)));
            try {
                listen(Port.of(route));
                path.configure(profile);
            } catch (SystemCallException refused) {
                path.cannotRun(refused);
                reconcileAt = now + RETRY;
            }
        });
    }

    private void listen(Port port) throws SystemCallException {
        if (!listeners.containsKey(port)) {
            TtlSocket socket = TtlSocket.udp(port.local, port.device);
            listeners.put(port, socket);
            boolean multihop = port.local.port() == BfdMonitor.MULTIHOP_PORT;
            host.loop.watch(
                    socket,
                    () -> host.drain(socket, (arrival, datagram) -> {
                        BfdPath path = paths.get(
                                new BfdPath.Route(port.local.address(), arrival.sender(), port.device, multihop));
                        if (path != null) {
                            path.receive(datagram, arrival.ttl());
                        }
                    }));
        }
    }

    private void failed(BfdPath.Route route, String why) {
        requests.values().stream()
                .filter(request -> request.route().equals(route))
                .forEach(request -> request.onFailure().accept(why));
    }

    private static <K, V> void retain(Map<K, V> open, Set<K> wanted, Consumer<V> close) {
        open.forEach((key, value) -> {
            if (!wanted.contains(key)) {
                close.accept(value);
            }
        });
        open.keySet().retainAll(wanted);
    }
}
