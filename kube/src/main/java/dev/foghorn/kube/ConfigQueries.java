package dev.foghorn.kube;

import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.config.L2Advertisement;
import dev.foghorn.core.config.Metadata;
import dev.foghorn.core.config.Pinning;
import dev.foghorn.core.config.PoolSpec;
import dev.foghorn.core.config.Scope;
import java.util.Optional;

/** Reduces the {@code metallb.io} configuration kinds to specs. Judging them is left to {@code core}. */
public final class ConfigQueries {
    private ConfigQueries() {}

    public static Query<PoolSpec> pools(String namespace) {
        return Query.of(Resource.POOLS, ConfigQueries::pool).in(namespace);
    }

    public static Query<L2Advertisement> l2Advertisements(String namespace) {
        return Query.of(Resource.L2_ADVERTISEMENTS, ConfigQueries::l2Advertisement)
                .in(namespace);
    }

    private static PoolSpec pool(Json object) {
        Json spec = object.get("spec");
        return new PoolSpec(
                metadata(Resource.POOLS, object),
                spec.texts("addresses"),
                spec.flag("autoAssign", true),
                spec.flag("avoidBuggyIPs", false),
                Optional.of(spec.get("serviceAllocation"))
                        .filter(Json::isPresent)
                        .map(ConfigQueries::pinning));
    }

    private static Pinning pinning(Json allocation) {
        return new Pinning(
                Math.clamp(allocation.number("priority"), Integer.MIN_VALUE, Integer.MAX_VALUE),
                allocation.texts("namespaces"),
                allocation.list("namespaceSelectors", ConfigQueries::selector),
                allocation.list("serviceSelectors", ConfigQueries::selector));
    }

    private static L2Advertisement l2Advertisement(Json object) {
        Json spec = object.get("spec");
        return new L2Advertisement(
                metadata(Resource.L2_ADVERTISEMENTS, object),
                scope(spec),
                spec.texts("interfaces"),
                spec.list(
                        "preferredNodeSelectors",
                        item -> new L2Advertisement.Preference(
                                (int) item.number("weight"), selector(item.get("preference")))));
    }

    static Scope scope(Json spec) {
        return new Scope(
                spec.texts("ipAddressPools"),
                spec.list("ipAddressPoolSelectors", ConfigQueries::selector),
                spec.list("nodeSelectors", ConfigQueries::selector),
                spec.list("serviceSelectors", ConfigQueries::selector));
    }

    static Selector selector(Json selector) {
        return new Selector(
                selector.textMap("matchLabels"),
                selector.list(
                        "matchExpressions",
                        item -> new Selector.Expression(
                                item.text("key"), item.text("operator"), item.texts("values"))));
    }

    static Metadata metadata(Resource resource, Json object) {
        return new Metadata(
                resource.refTo(object),
                ClusterQueries.created(object),
                object.metadata().textMap("labels"));
    }
}
