package dev.foghorn.core.allocate;

import dev.foghorn.core.address.AddressAdvice;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.ServiceAnnotation;
import dev.foghorn.core.config.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The addresses that a Service asks for by {@code spec.loadBalancerIP} or by annotation. */
sealed interface Request {
    record Any() implements Request {}

    /** In text order, which is where MetalLB's status settles. The first is the one that the election hashes. */
    record Exactly(List<IpAddress> addresses) implements Request {}

    record Unreadable(Reason reason) implements Request {}

    static Request of(Service service) {
        String inSpec = service.spec().loadBalancerIp();
        Optional<String> annotated = ServiceAnnotation.LOAD_BALANCER_IPS
                .valueIn(service.annotations())
                .filter(value -> !value.isBlank());
        if (annotated.isEmpty()) {
            return inSpec.isEmpty() ? new Any() : read("spec.loadBalancerIP", inSpec, List.of(inSpec));
        }
        String key =
                ServiceAnnotation.LOAD_BALANCER_IPS.keyIn(service.annotations()).orElseThrow();
        if (!inSpec.isEmpty()) {
            return unreadable(key, "and spec.loadBalancerIP are both set", "Remove spec.loadBalancerIP");
        }
        // A template that loops over addresses tends to leave a comma behind.
        List<String> items = Arrays.stream(annotated.get().split(",", -1))
                .filter(item -> !item.isBlank())
                .toList();
        return read(key, annotated.get(), items);
    }

    private static Request read(String field, String typed, List<String> items) {
        var addresses = new ArrayList<IpAddress>();
        for (String item : items) {
            Optional<IpAddress> address = IpAddress.parse(item);
            if (address.isEmpty()) {
                return unreadable(
                        field,
                        "holds " + Problem.quote(item.strip()) + ", which is not an IP address",
                        AddressAdvice.mendFor(item));
            }
            addresses.add(address.get());
        }
        if (addresses.isEmpty() || !Families.areDistinct(addresses)) {
            return unreadable(
                    field, "is " + Problem.quote(typed), "Give one address, or one IPv4 and one IPv6 address");
        }
        addresses.sort(Comparator.comparing(IpAddress::toString));
        return new Exactly(List.copyOf(addresses));
    }

    private static Request unreadable(String field, String wrong, String mend) {
        return new Unreadable(new Reason.BadRequest(field, wrong, mend));
    }
}
