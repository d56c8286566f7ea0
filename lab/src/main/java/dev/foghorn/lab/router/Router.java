package dev.foghorn.lab.router;

import static java.util.stream.Collectors.toSet;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Prefix;
import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.support.Shell;
import dev.foghorn.lab.support.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A routing daemon on a host. Closing it leaves the host as it was found, so Foghorn need not be restarted. */
public abstract class Router implements AutoCloseable {
    public enum Kind {
        FRR(Frr::new),
        BIRD(Bird::new),
        GOBGP(GoBgp::new);

        @SuppressWarnings("ImmutableEnumChecker") // A constructor.
        private final Function<Host, Router> create;

        Kind(Function<Host, Router> create) {
            this.create = create;
        }

        /** Not yet started. */
        public Router on(Host host) {
            return create.apply(host);
        }
    }

    final Host host;
    final Path folder;
    private final List<Daemon> daemons = new ArrayList<>();

    Router(Host host) {
        this.host = host;
        folder = Path.of("/run/frr", host.name());
        Shell.run("mkdir -p %1$s; chmod 777 %1$s".formatted(folder));
    }

    public final Host host() {
        return host;
    }

    public final Router start(Sessions sessions) {
        return start(configuration(sessions));
    }

    /** Starts it with a configuration in its own language. */
    public final Router start(String configuration) {
        launch(TextFiles.write(folder.resolve("router.conf"), configuration));
        return this;
    }

    /** Every path that it holds to exactly this prefix. */
    public abstract List<Route> routes(Prefix prefix);

    public abstract int established();

    /** Runs a command of its own command line. */
    public abstract String ask(String command);

    /** Asks every neighbor for its routes again (RFC 2918). */
    public abstract void requestRefresh();

    /** Shuts down the session with one neighbor, giving a reason (RFC 9003). */
    public abstract void shutDown(IpAddress neighbor, String message);

    public int bfdSessionsUp() {
        throw new UnsupportedOperationException("this router has no BFD");
    }

    /** The far end of each TCP connection. A session that was reset comes back from another port. */
    public final Set<String> connections() {
        return host.run("ss -Htn state established 'sport = :179' | awk '{print $4}'")
                .lines()
                .collect(toSet());
    }

    abstract String configuration(Sessions sessions);

    abstract void launch(Path configuration);

    final Daemon run(String name, String command) {
        var daemon = new Daemon(host, name, List.of(command.split(" ", -1)));
        daemons.add(daemon);
        daemon.start();
        return daemon;
    }

    final void awaitFile(Daemon daemon, String name) {
        daemon.await("creates " + name, () -> Files.exists(folder.resolve(name)));
    }

    @Override
    public final void close() {
        daemons.reversed().forEach(Daemon::discard);
        daemons.clear();
        host.run(
                "rm -f %s/*; ip nexthop flush || true; for family in -4 -6; do ip $family route flush proto bird; ip $family route flush proto bgp; done"
                        .formatted(folder));
    }
}
