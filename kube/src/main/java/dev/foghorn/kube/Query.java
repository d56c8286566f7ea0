package dev.foghorn.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Optional;
import java.util.function.Function;

/**
 * Which objects to watch, and what to keep of each.
 *
 * @param namespace empty for the whole cluster
 * @param reduce gives nothing for an object of no interest, which then counts as absent
 */
public record Query<T>(
        Resource resource,
        String namespace,
        String labelSelector,
        String fieldSelector,
        Function<Json, Optional<T>> reduce) {

    /** Every object of a kind, in all namespaces. */
    public static <T> Query<T> of(Resource resource, Function<Json, T> reduce) {
        return ofSome(resource, object -> Optional.of(reduce.apply(object)));
    }

    public static <T> Query<T> ofSome(Resource resource, Function<Json, Optional<T>> reduce) {
        return new Query<>(resource, "", "", "", reduce);
    }

    public Query<T> in(String onlyNamespace) {
        return new Query<>(resource, onlyNamespace, labelSelector, fieldSelector, reduce);
    }

    public Query<T> labelled(String selector) {
        return new Query<>(resource, namespace, selector, fieldSelector, reduce);
    }

    public Query<T> named(String name) {
        return new Query<>(resource, namespace, labelSelector, "metadata.name=" + name, reduce);
    }

    String path(String parameters) {
        return resource.path(namespace) + "?" + parameters + parameter("labelSelector", labelSelector)
                + parameter("fieldSelector", fieldSelector);
    }

    static String parameter(String name, String value) {
        return value.isEmpty() ? "" : "&" + name + "=" + URLEncoder.encode(value, UTF_8);
    }
}
