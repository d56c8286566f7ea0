package dev.foghorn.core.allocate;

import static java.util.stream.Collectors.joining;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Notice;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceAnnotation;
import dev.foghorn.core.config.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What to tell a Service's owner about a decision. The Events' reasons are MetalLB's, which people alert on. */
public final class Notices {
    private Notices() {}

    /** What is the case for as long as the decision stands. */
    public static List<Notice> standing(Decision decision) {
        List<String> misspellings = Misspellings.in(decision.service().annotations());
        var notices = new ArrayList<Notice>();
        switch (decision.outcome()) {
            case Outcome.Waits(Reason.NotLoadBalancer _), Outcome.Waits(Reason.NamespaceUnknown _) -> {
                // Neither is a fault, and the second passes in a moment.
                return List.of();
            }
            case Outcome.Waits(var reason) -> {
                String message = Stream.concat(Stream.of(reason.message()), misspellings.stream())
                        .collect(joining(" "));
                return List.of(Notice.warning(eventReason(reason), message));
            }
            case Outcome.Holds holds -> holds.unmet().map(Notices::unmet).ifPresent(notices::add);
        }
        misspellings.forEach(message -> notices.add(Notice.warning("UnknownAnnotation", message)));
        return List.copyOf(notices);
    }

    /** What has happened, now that the decision is written. */
    public static List<Notice> onLanding(Decision decision) {
        Service before = decision.service();
        var notices = new ArrayList<Notice>();
        List<IpAddress> released = before.ingress().stream()
                .filter(address -> !decision.addresses().contains(address))
                .toList();
        if (!released.isEmpty()) {
            String why =
                    decision.eviction().map(Reason::message).orElse("The Service no longer has that address family.");
            notices.add(Notice.normal("ClearAssignment", "Released " + list(released) + ". " + why));
        }
        if (decision.outcome() instanceof Outcome.Holds holds && decision.addsAddress()) {
            notices.add(Notice.normal(
                    "IPAllocated",
                    "Assigned %s from IPAddressPool %s."
                            .formatted(list(holds.addresses()), Problem.quote(holds.pool()))));
        }
        String renames = Stream.of(
                        ServiceAnnotation.ADDRESS_POOL,
                        ServiceAnnotation.LOAD_BALANCER_IPS,
                        ServiceAnnotation.ALLOW_SHARED_IP)
                .filter(annotation -> before.annotations().containsKey(annotation.oldKey()))
                .map(annotation -> "Rename %s to %s.".formatted(annotation.oldKey(), annotation.key()))
                .collect(joining(" "));
        if (!renames.isEmpty()) {
            notices.add(Notice.warning(
                    "deprecatedAnnotation", "The old annotation prefix still works, but is deprecated. " + renames));
        }
        return List.copyOf(notices);
    }

    private static Notice unmet(Reason reason) {
        return reason instanceof Reason.BadRequest
                ? Notice.warning(eventReason(reason), reason.message() + " The present address stays meanwhile.")
                : Notice.normal(
                        "AdditionalAssignFailed", "The Service has an address of one family only. " + reason.message());
    }

    private static String eventReason(Reason reason) {
        return switch (reason) {
            case Reason.BadRequest _ -> "LoadBalancerFailed";
            case Reason.OneClusterIp _ -> "not enough clusterips";
            case Reason.NoClusterIp _ -> "noclusterIPsIPFamily";
            default -> "AllocationFailed";
        };
    }

    private static String list(List<IpAddress> addresses) {
        return addresses.stream().map(IpAddress::toString).collect(joining(" and "));
    }
}
