package dev.foghorn.core.allocate;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import java.util.List;

/** Compares the families of some addresses with those of a Service. */
final class Families {
    private Families() {}

    static boolean areDistinct(List<IpAddress> addresses) {
        return addresses.stream().map(IpAddress::family).distinct().count() == addresses.size();
    }

    /** The Service's families that none of the addresses is of. */
    static List<Family> lacking(Service service, List<IpAddress> addresses) {
        return service.spec().families().stream()
                .filter(family -> addresses.stream().noneMatch(address -> address.family() == family))
                .toList();
    }

    /** Those of the addresses that are of a family the Service has. */
    static List<IpAddress> usable(Service service, List<IpAddress> addresses) {
        return List.copyOf(addresses.stream()
                .filter(address -> service.spec().families().contains(address.family()))
                .toList());
    }

    /** Whether one address will do, though the Service has two families. */
    static boolean mayLackOne(Service service) {
        return service.spec().familyPolicy() == Service.FamilyPolicy.PREFER_DUAL_STACK;
    }
}
