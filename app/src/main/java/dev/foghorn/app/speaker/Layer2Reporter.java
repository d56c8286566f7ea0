package dev.foghorn.app.speaker;

import dev.foghorn.app.bgp.Advertiser;
import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.election.Layer2Planner;
import dev.foghorn.core.election.Outcome;
import dev.foghorn.core.election.Outcome.Mine;
import dev.foghorn.core.election.Outcome.Nobody;
import dev.foghorn.core.election.PlanChange;
import dev.foghorn.core.election.SharingGroup;
import dev.foghorn.core.election.Silence;
import dev.foghorn.core.election.Verdict;
import dev.foghorn.core.status.Stance;
import dev.foghorn.kube.Events;
import dev.foghorn.kube.speaker.StatusKeeper;
import dev.foghorn.protocol.time.Nanos;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the elections' outcomes into ServiceL2Statuses, Events and log lines. */
final class Layer2Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(Layer2Reporter.class);

    /** A Service is usually a moment ahead of its endpoints or its advertisement. That is not worth a warning. */
    private static final long SILENCE_WORTH_EXPLAINING = Nanos.seconds(3);

    private final String self;
    private final Layer2Planner planner;
    private final Advertiser bgp;
    private final StatusKeeper statuses;
    private final Events events;
    private final Map<ServiceKey, Mine> mine = new HashMap<>();

    /** The Services that nobody announces, with the reasons of any candidates. */
    private final Map<ServiceKey, Map<String, Verdict>> silent = new HashMap<>();

    private final SequencedMap<ServiceKey, Long> explainAt = new LinkedHashMap<>();
    private Optional<ObjectRef> node = Optional.empty();
    private boolean caretaker;

    Layer2Reporter(String self, Layer2Planner planner, Advertiser bgp, StatusKeeper statuses, Events events) {
        this.self = self;
        this.planner = planner;
        this.bgp = bgp;
        this.statuses = statuses;
        this.events = events;
    }

    void runsOn(ObjectRef own) {
        if (!node.equals(Optional.of(own))) {
            node = Optional.of(own);
            mine.forEach(this::takeStance);
        }
    }

    void attend(Attendance attendance, long now) {
        statuses.attend(attendance);
        if (attendance.isCaretaker() && !caretaker) {
            reconsiderSilences(now);
        } else if (caretaker && !attendance.isCaretaker()) {
            silent.keySet().forEach(service -> say(service, List.of()));
        }
        caretaker = attendance.isCaretaker();
    }

    void reconsiderSilences(long now) {
        silent.keySet().forEach(service -> explainAt.putIfAbsent(service, now + SILENCE_WORTH_EXPLAINING));
    }

    void planned(PlanChange change, long now) {
        statuses.planned(change, planner::isPlanned);
        for (ServiceKey service : change.services()) {
            if (planner.isPlanned(service)) {
                silent.computeIfPresent(service, (_, verdicts) -> explainLater(service, verdicts, now));
            } else {
                release(service);
                if (planner.service(service)
                        .filter(known -> !known.ingress().isEmpty())
                        .isPresent()) {
                    silent.put(service, explainLater(service, Map.of(), now));
                } else {
                    endSilence(service);
                }
            }
        }
    }

    void decided(SharingGroup group, Outcome outcome, long now) {
        for (ServiceKey service : group.services()) {
            // The loop may have decided under a plan that we have since replaced.
            if (planner.isPlanned(service)) {
                takeStance(service, outcome);
                switch (outcome) {
                    case Mine held -> hold(service, held);
                    case Outcome.Theirs() -> {
                        release(service);
                        endSilence(service);
                    }
                    case Nobody(Map<String, Verdict> verdicts) -> {
                        release(service);
                        silent.put(service, explainLater(service, verdicts, now));
                    }
                    case Outcome.Undecided() -> {}
                }
            }
        }
    }

    /** For a Service that is gone, or no longer ours. */
    void forget(Service service) {
        events.stands(service.ref(), List.of());
    }

    /** Raises the Events that are due, and returns the nanoseconds until the next. */
    long explainSilences(long now) {
        while (!explainAt.isEmpty() && explainAt.firstEntry().getValue() - now <= 0) {
            ServiceKey key = explainAt.pollFirstEntry().getKey();
            if (caretaker) {
                say(
                        key,
                        planner
                                .silence(key, silent.getOrDefault(key, Map.of()))
                                .flatMap(why -> bgp.silence(key, why))
                                .map(Silence::notice)
                                .stream()
                                .toList());
            }
        }
        return explainAt.isEmpty() ? Nanos.NEVER : explainAt.firstEntry().getValue() - now;
    }

    private void hold(ServiceKey key, Mine held) {
        endSilence(key);
        Mine before = mine.put(key, held);
        if ((before == null || before.tenure() != held.tenure()) && held.cause() != Outcome.Cause.RESUMED) {
            // Software picks the node's name and the protocol out of this message, so its start is fixed.
            String message = "announcing from node \"%s\" with protocol \"layer2\", because %s"
                    .formatted(self, held.cause().explanation());
            planner.service(key)
                    .ifPresent(service -> events.happened(service.ref(), Notice.normal("nodeAssigned", message)));
            LOG.atInfo()
                    .addKeyValue("service", key)
                    .log("Announcing, because {}", held.cause().explanation());
        }
    }

    private void takeStance(ServiceKey service, Outcome outcome) {
        node.ifPresent(owner -> statuses.set(service, Stance.after(outcome, owner)));
    }

    private void release(ServiceKey service) {
        if (mine.remove(service) != null) {
            LOG.atInfo().addKeyValue("service", service).log("No longer announcing");
        }
    }

    private Map<String, Verdict> explainLater(ServiceKey service, Map<String, Verdict> verdicts, long now) {
        explainAt.putIfAbsent(service, now + SILENCE_WORTH_EXPLAINING);
        return verdicts;
    }

    private void endSilence(ServiceKey service) {
        if (silent.remove(service) != null) {
            explainAt.remove(service);
            say(service, List.of());
        }
    }

    private void say(ServiceKey key, List<Notice> notices) {
        planner.service(key).ifPresent(service -> events.stands(service.ref(), notices));
    }
}
