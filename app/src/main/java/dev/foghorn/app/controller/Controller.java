package dev.foghorn.app.controller;

import dev.foghorn.app.Daemon;
import dev.foghorn.core.allocate.Allocator;
import dev.foghorn.core.allocate.Decision;
import dev.foghorn.core.allocate.Notices;
import dev.foghorn.core.allocate.Plan;
import dev.foghorn.core.cluster.Namespace;
import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.config.Configuration;
import dev.foghorn.kube.ApiServer;
import dev.foghorn.kube.Change;
import dev.foghorn.kube.ClusterQueries;
import dev.foghorn.kube.ConfigurationState;
import dev.foghorn.kube.ConfigurationWatch;
import dev.foghorn.kube.Events;
import dev.foghorn.kube.Watch;
import dev.foghorn.kube.controller.PoolCounters;
import dev.foghorn.kube.controller.ServiceStatusWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The controller's loop. */
final class Controller {
    private static final Logger LOG = LoggerFactory.getLogger(Controller.class);

    /** Pool counters are written no more often than this, however fast addresses come and go. */
    private static final Duration COUNTER_PERIOD = Duration.ofSeconds(1);

    private static final Duration LAST_WRITES = Duration.ofMillis(500);

    /** The API server gives up on a request after a minute, so no write outlasts its controller by much more. */
    private static final Duration LONGEST_WRITE = Duration.ofSeconds(90);

    private enum Source {
        SERVICES,
        NAMESPACES,
        CONFIGURATION
    }

    private final Daemon daemon;
    private final Allocator allocator;
    private final ServiceStatusWriter statuses;
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
    private final Set<Source> unheard = EnumSet.allOf(Source.class);
    private volatile boolean ready;

    Controller(Daemon daemon, String loadBalancerClass) {
        this.daemon = daemon;
        this.allocator = new Allocator(loadBalancerClass);
        this.statuses = new ServiceStatusWriter(daemon.api(), daemon.writes());
    }

    /** Whether every existing holder has been recorded, so that new Services are being served. */
    boolean isReady() {
        return ready;
    }

    /** Runs until interrupted. */
    void run() {
        ApiServer api = daemon.api();
        try (var state = daemon.configurationState(ConfigurationState.Subject.controller());
                var counters = new PoolCounters(api, daemon.writes(), daemon.namespace(), () -> inbox.add(() -> {}));
                var _ = Watch.start(api, ClusterQueries.services(), posting(Source.SERVICES, this::onServices));
                var _ = Watch.start(api, ClusterQueries.namespaces(), posting(Source.NAMESPACES, this::onNamespaces));
                var _ = ConfigurationWatch.start(
                        api, daemon.namespace(), posting(Source.CONFIGURATION, configuring(state)))) {
            serve(counters);
        } catch (InterruptedException _) {
            ready = false;
        }
    }

    /** Lets queued writes out before the process ends. Whatever is left, the next controller works out again. */
    void finishWrites() {
        try {
            daemon.writes().awaitDrained(LAST_WRITES);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve(PoolCounters counters) throws InterruptedException {
        long countersDue = System.nanoTime();
        boolean countersStale = false;
        while (true) {
            Runnable news =
                    countersStale ? inbox.poll(countersDue - System.nanoTime(), TimeUnit.NANOSECONDS) : inbox.take();
            if (news != null) {
                var batch = new ArrayList<>(List.of(news));
                inbox.drainTo(batch);
                batch.forEach(Runnable::run);
                if (unheard.isEmpty()) {
                    carryOut(allocator.plan());
                    if (!ready) {
                        CompletableFuture.delayedExecutor(LONGEST_WRITE.toSeconds(), TimeUnit.SECONDS)
                                .execute(() -> inbox.add(allocator::outlivePredecessor));
                    }
                    countersStale = true;
                    ready = true;
                }
            }
            if (countersStale && System.nanoTime() - countersDue >= 0) {
                counters.reconcile(allocator.usage());
                countersStale = false;
                countersDue = System.nanoTime() + COUNTER_PERIOD.toNanos();
            }
        }
    }

    private <T> Consumer<T> posting(Source source, Consumer<T> handler) {
        return news -> inbox.add(() -> {
            handler.accept(news);
            unheard.remove(source);
        });
    }

    private void onServices(List<Change<Service>> changes) {
        changes.forEach(change -> change.after()
                .ifPresentOrElse(
                        allocator::observe,
                        () -> allocator.forget(change.latest().key())));
    }

    private void onNamespaces(List<Change<Namespace>> changes) {
        changes.forEach(
                change -> change.after().ifPresentOrElse(allocator::observe, () -> allocator.forget(change.latest())));
    }

    private Consumer<Configuration> configuring(ConfigurationState state) {
        var reporter = new ProblemReporter(state, daemon.events());
        return configuration -> {
            allocator.configure(configuration.pools());
            reporter.report(configuration.problems());
        };
    }

    private void carryOut(Plan plan) {
        Events events = daemon.events();
        plan.gone().forEach(service -> events.stands(service.ref(), List.of()));
        plan.fences().forEach(statuses::fence);
        for (Decision decision : plan.decisions()) {
            if (decision.needsWrite()) {
                statuses.write(decision);
            }
            events.stands(decision.service().ref(), Notices.standing(decision));
        }
        for (Decision decision : plan.landed()) {
            for (Notice notice : Notices.onLanding(decision)) {
                events.happened(decision.service().ref(), notice);
                LOG.atInfo().addKeyValue("service", decision.service().key()).log(notice.message());
            }
        }
    }
}
