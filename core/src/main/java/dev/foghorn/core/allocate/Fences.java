package dev.foghorn.core.allocate;

import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceKey;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Keeps a killed controller's last writes from giving an address twice. Such a write can land after its successor has
 * listed the Services, but only on the version that it was planned from.
 *
 * <p>An address is only ever added to a version that is <em>open</em>: one that lacks an address, or carries {@link
 * Service#FENCE_ANNOTATION}. So a successor knows which Services to suspect, and hands out nothing until each has moved
 * on to another version. A fence is a write that sets that annotation and nothing else. It moves a suspect on, and it
 * opens a Service that is about to change addresses.
 */
final class Fences {
    private final Set<ServiceKey> suspects = new HashSet<>();
    private final Set<ServiceKey> postponed = new HashSet<>();
    private final Set<ServiceKey> due = new TreeSet<>();
    private final Set<ServiceKey> sent = new HashSet<>();
    private boolean suspectsInTheWay;

    /** Takes the Services that a new controller finds. */
    void suspect(Collection<Service> found) {
        found.stream().filter(Fences::isOpen).map(Service::key).forEach(suspects::add);
    }

    void dropSuspicions() {
        suspects.clear();
    }

    /** The Service has a new version, or is gone. */
    void movedOn(ServiceKey key) {
        suspects.remove(key);
        postponed.remove(key);
        sent.remove(key);
    }

    /** Whether the Service is not to be planned until it has moved on, or is {@linkplain #release released}. */
    boolean holdsBack(ServiceKey key) {
        return postponed.contains(key) || sent.contains(key);
    }

    /** Whether the decision may be carried out now. If not, its Service is held back. */
    boolean admit(Decision decision) {
        Service service = decision.service();
        if (!decision.addsAddress()) {
            return true;
        }
        // A write to the only suspect is its own fence: of that one and the predecessor's, only one can land.
        boolean clear = suspects.isEmpty() || (suspects.size() == 1 && suspects.contains(service.key()));
        suspectsInTheWay |= !clear;
        if (!isOpen(service)) {
            due.add(service.key());
            return false;
        }
        if (!clear) {
            postponed.add(service.key());
        }
        return clear;
    }

    /** The Services to fence after this pass. One that is being written anyway needs no fence. */
    List<ServiceKey> takeDue(Predicate<ServiceKey> beingWritten) {
        if (suspectsInTheWay) {
            suspects.stream()
                    .filter(key -> !sent.contains(key) && !beingWritten.test(key))
                    .forEach(due::add);
        }
        suspectsInTheWay = false;
        List<ServiceKey> taken = List.copyOf(due);
        sent.addAll(taken);
        due.clear();
        return taken;
    }

    /** The Services that waited for the suspects, once none is left. */
    List<ServiceKey> release() {
        if (!suspects.isEmpty()) {
            return List.of();
        }
        List<ServiceKey> released = List.copyOf(postponed);
        postponed.clear();
        return released;
    }

    static boolean isOpen(Service service) {
        return service.annotations().containsKey(Service.FENCE_ANNOTATION)
                || !Families.lacking(service, service.ingress()).isEmpty();
    }
}
