package dev.foghorn.kube.speaker;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.bgp.SessionReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The form that a BGP session has in a Speaker object. */
public final class SessionStatus {
    public static final String FIELD = "bgpSessions";

    private SessionStatus() {}

    public static Map<String, Object> describe(SessionReport report) {
        var status = new HashMap<String, Object>();
        status.put("peer", report.peer());
        status.put("address", report.address());
        status.put("state", report.agreed().isPresent() ? "Established" : "Connecting");
        status.put("bfd", report.bfd());
        status.put("lastError", report.lastError());
        status.put("warnings", report.warnings());
        report.agreed().ifPresent(agreed -> {
            status.put("holdSeconds", agreed.holdSeconds());
            status.put("keepaliveSeconds", agreed.keepaliveSeconds());
            status.put(
                    "families", agreed.families().stream().map(Family::toString).toList());
            status.put("gracefulRestart", agreed.gracefulRestart());
            status.put("prefixesSent", agreed.prefixes());
        });
        status.values().removeAll(List.of("", List.of()));
        return status;
    }
}
