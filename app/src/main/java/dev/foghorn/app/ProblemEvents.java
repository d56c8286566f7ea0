package dev.foghorn.app;

import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.config.Problem;
import dev.foghorn.kube.Events;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells people of faulty configuration, in the log and as Events on the objects, once for each problem. */
public final class ProblemEvents {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemEvents.class);

    private final Events events;
    private List<Problem> reported = List.of();

    public ProblemEvents(Events events) {
        this.events = events;
    }

    /** Takes all that is now wrong. */
    public void report(List<Problem> problems) {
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
        reported = problems;
    }
}
