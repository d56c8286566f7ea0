package dev.foghorn.app.bgp;

import static java.util.stream.Collectors.toMap;

import dev.foghorn.core.bgp.SessionReport;
import dev.foghorn.kube.speaker.SessionStatus;
import dev.foghorn.kube.speaker.SpeakerObjects;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes the sessions in this node's Speaker object, and logs what is new about them. */
final class SessionReporter {
    private static final Logger LOG = LoggerFactory.getLogger(SessionReporter.class);

    private final SpeakerObjects speakerObjects;
    private Map<String, SessionReport> last = Map.of();

    SessionReporter(SpeakerObjects speakerObjects) {
        this.speakerObjects = speakerObjects;
    }

    void report(List<SessionReport> reports) {
        speakerObjects.publish(
                SessionStatus.FIELD,
                reports.stream().map(SessionStatus::describe).toList());
        for (SessionReport now : reports) {
            log(
                    last.getOrDefault(
                            now.peer(), new SessionReport(now.peer(), "", Optional.empty(), "", "", List.of())),
                    now);
        }
        last = reports.stream().collect(toMap(SessionReport::peer, report -> report));
    }

    private static void log(SessionReport before, SessionReport now) {
        boolean wasUp = before.agreed().isPresent();
        boolean isUp = now.agreed().isPresent();
        if (!now.lastError().isEmpty() && ((wasUp && !isUp) || !now.lastError().equals(before.lastError()))) {
            LOG.atWarn().addKeyValue("peer", now.peer()).log("The BGP session is down: {}", now.lastError());
        }
        if (isUp && !wasUp) {
            LOG.atInfo().addKeyValue("peer", now.peer()).log("The BGP session is established");
        }
        if (now.bfd().equals("Up") && !before.bfd().equals("Up")) {
            LOG.atInfo().addKeyValue("peer", now.peer()).log("BFD is up");
        }
        now.warnings().stream()
                .filter(warning -> !before.warnings().contains(warning))
                .forEach(warning -> LOG.atWarn().addKeyValue("peer", now.peer()).log("{}", warning));
    }
}
