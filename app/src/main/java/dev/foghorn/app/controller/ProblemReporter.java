package dev.foghorn.app.controller;

import dev.foghorn.app.ProblemEvents;
import dev.foghorn.core.config.Problem;
import dev.foghorn.kube.ConfigurationState;
import dev.foghorn.kube.Events;
import dev.foghorn.kube.Resource;
import java.util.List;

/**
 * Tells people of faulty configuration: in the log, as Events on the objects, and in the ConfigurationState. The
 * controller raises the Events for pools and L2Advertisements, so that a hundred speakers do not each raise the same one.
 */
final class ProblemReporter {

    private final ConfigurationState state;
    private final ProblemEvents events;

    ProblemReporter(ConfigurationState state, Events events) {
        this.state = state;
        this.events = new ProblemEvents(events);
    }

    void report(List<Problem> problems) {
        events.report(problems);
        // As in MetalLB, the controller's object speaks for the pools, and the speakers' for the rest.
        state.report(problems.stream()
                .filter(problem -> problem.object().kind().equals(Resource.POOLS.kind()))
                .toList());
    }
}
