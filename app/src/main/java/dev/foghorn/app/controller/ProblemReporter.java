package dev.foghorn.app.controller;

import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.config.Problem;
import dev.foghorn.kube.ConfigurationState;
import dev.foghorn.kube.Events;
import dev.foghorn.kube.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells people of faulty configuration: in the log, as Events on the objects, and in the ConfigurationState. The
 * controller raises the Events for every kind, so that a hundred speakers do not each raise the same one.
 */
final class ProblemReporter {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemReporter.class);

    private final ConfigurationState state;
    private final Events events;
    private List<Problem> reported = List.of();

    ProblemReporter(ConfigurationState state, Events events) {
        this.state = state;
        this.events = events;
    }

    void report(List<Problem> problems) {
        var notices = new HashMap<ObjectRef, List<Notice>>();
        reported.forEach(old -> notices.put(old.object(), new ArrayList<>()));
        for (Problem problem : problems) {
            String reason = problem.isError() ? "ConfigurationError" : "ConfigurationWarning";
            notices.computeIfAbsent(problem.object(), _ -> new ArrayList<>())
                    .add(Notice.warning(reason, problem.message()));
            if (!reported.contains(problem)) {
                LOG.warn("{}", problem.message());
            }
        }
        notices.forEach(events::stands);
        // As in MetalLB, the controller's object speaks for the pools, and the speakers' for the rest.
        state.report(problems.stream()
                .filter(problem -> problem.object().kind().equals(Resource.POOLS.kind()))
                .toList());
        reported = problems;
    }
}
