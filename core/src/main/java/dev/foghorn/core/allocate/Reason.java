package dev.foghorn.core.allocate;

import static dev.foghorn.core.config.Problem.quote;
import static java.util.stream.Collectors.joining;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceAnnotation;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.config.Problem;
import java.util.List;

/** Why a Service has no address, lacks one of two, or lost what it had. */
public sealed interface Reason {
    record NotLoadBalancer() implements Reason {}

    record NoClusterIp() implements Reason {}

    /** RequireDualStack, with only one cluster IP. */
    record OneClusterIp() implements Reason {}

    /** The request for particular addresses cannot be read. */
    record BadRequest(String field, String wrong, String mend) implements Reason {}

    /** The Service now asks for other addresses, or another pool. */
    record RequestChanged() implements Reason {}

    /** Some pool selects namespaces by label, and this Service was heard of before its Namespace. */
    record NamespaceUnknown() implements Reason {}

    /** No pool is open to the Service without being asked for. The list names the pools that are set aside. */
    record NoOpenPool(boolean anyInForce, List<String> faulty) implements Reason {}

    record UnknownPool(String pool) implements Reason {}

    record PoolSetAside(String pool) implements Reason {}

    record NamespaceNotAdmitted(String pool) implements Reason {}

    record LabelsNotAdmitted(String pool) implements Reason {}

    record NotInOnePool(List<IpAddress> addresses) implements Reason {}

    record NotInRequestedPool(String actual, String requested) implements Reason {}

    record BuggyAddress(IpAddress address, String pool) implements Reason {}

    record WrongFamilies(List<IpAddress> addresses, List<Family> families) implements Reason {}

    record AddressTaken(IpAddress address, ServiceKey holder, Clash clash) implements Reason {}

    /** None of the pools that the Service may use holds what it needs at all. */
    record FamilyMissing(List<String> pools, List<Family> families) implements Reason {}

    record PoolsFull(List<String> pools, List<Family> families) implements Reason {}

    /** The rule of sharing that is broken. */
    sealed interface Clash {
        record NoKey() implements Clash {}

        record OtherKey() implements Clash {}

        record SamePort(Service.Port port) implements Clash {}

        record OtherBackends() implements Clash {}
    }

    /** What is wrong and how to mend it, as whole sentences for the Service's owner. */
    default String message() {
        return switch (this) {
            case NotLoadBalancer() -> "The Service is no longer of type LoadBalancer.";
            case NoClusterIp() -> "The Service has no cluster IP, so its address family is unknown.";
            case OneClusterIp() ->
                "ipFamilyPolicy is RequireDualStack, but the Service has one cluster IP. Use PreferDualStack.";
            case BadRequest(var field, var wrong, var mend) -> "%s %s. %s.".formatted(field, wrong, mend);
            case RequestChanged() -> "The Service now asks for another address or pool.";
            case NamespaceUnknown() -> "The labels of the Service's Namespace are not known yet.";
            case NoOpenPool(var anyInForce, var faulty) ->
                (anyInForce
                                ? "Every IPAddressPool has autoAssign: false or is pinned to other Services. Name one in %s, or add one."
                                        .formatted(ServiceAnnotation.ADDRESS_POOL.key())
                                : "No IPAddressPool is in force. Create one in Foghorn's namespace.")
                        + (faulty.isEmpty() ? "" : " Faulty and set aside: " + names(faulty) + ".");
            case UnknownPool(var pool) ->
                "There is no IPAddressPool %s. Create it in Foghorn's namespace, or correct %s."
                        .formatted(quote(pool), ServiceAnnotation.ADDRESS_POOL.key());
            case PoolSetAside(var pool) ->
                "IPAddressPool %s is faulty and set aside. Its Events say how to mend it.".formatted(quote(pool));
            case NamespaceNotAdmitted(var pool) ->
                "IPAddressPool %s is pinned to other namespaces. Add this one to its spec.serviceAllocation."
                        .formatted(quote(pool));
            case LabelsNotAdmitted(var pool) ->
                "IPAddressPool %s is pinned to Services with other labels. See its spec.serviceAllocation.serviceSelectors."
                        .formatted(quote(pool));
            case NotInOnePool(var addresses) ->
                (addresses.size() == 1 ? "No IPAddressPool holds %s." : "No single IPAddressPool holds %s.")
                        .formatted(both(addresses));
            case NotInRequestedPool(var actual, var requested) ->
                "The requested address is in IPAddressPool %s, but %s names %s. Remove one of the two requests."
                        .formatted(quote(actual), ServiceAnnotation.ADDRESS_POOL.key(), quote(requested));
            case BuggyAddress(var address, var pool) ->
                "IPAddressPool %s sets avoidBuggyIPs, which leaves out %s.".formatted(quote(pool), address);
            case WrongFamilies(var addresses, var families) ->
                "The Service needs one address for each of its families (%s), not %s."
                        .formatted(both(families), both(addresses));
            case AddressTaken(var address, var holder, var clash) ->
                "%s is held by Service %s. %s".formatted(address, holder, rule(clash));
            case FamilyMissing(var pools, var families) ->
                "No IPAddressPool that the Service may use (%s) holds %s. Add a range to one: two pools are never combined."
                        .formatted(names(pools), both(families));
            case PoolsFull(var pools, var families) ->
                "No IPAddressPool that the Service may use (%s) has %s free. Add addresses, or release some."
                        .formatted(
                                names(pools),
                                families.size() == 1
                                        ? "an " + families.getFirst() + " address"
                                        : "the addresses it needs");
        };
    }

    /** The holder's key is not shown: it is all that another tenant would need to join the address. */
    private static String rule(Clash clash) {
        String annotation = ServiceAnnotation.ALLOW_SHARED_IP.key();
        return switch (clash) {
            case Clash.NoKey() ->
                "To share it, give both Services the same " + annotation + " annotation; this one has none.";
            case Clash.OtherKey() ->
                "To share it, give both Services the same " + annotation
                        + " annotation; that one's differs or is missing.";
            case Clash.SamePort(var port) -> "They cannot share it, because both use port " + port + ".";
            case Clash.OtherBackends() ->
                "To share it, give both externalTrafficPolicy: Cluster, or both Local with the same selector.";
        };
    }

    private static String names(List<String> pools) {
        int shown = 5;
        return pools.stream().limit(shown).map(Problem::quote).collect(joining(", "))
                + (pools.size() > shown ? " and " + (pools.size() - shown) + " more" : "");
    }

    private static String both(List<?> items) {
        return items.stream().map(Object::toString).collect(joining(" and "));
    }
}
