package dev.foghorn.core.election;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.foghorn.core.cluster.Notice;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Why nobody announces a Service that has an address. */
public sealed interface Silence {
    record NoPool() implements Silence {}

    record NoAdvertisement(String pool) implements Silence {}

    /** Sharers could match different selectors, and so want the one address on different nodes. */
    record SharedUnderServiceSelectors(String advertisement) implements Silence {}

    record NoEndpoints() implements Silence {}

    /** The interfaces are those that the advertisements allow on the nodes that lack a link. */
    record NoNode(Map<String, Verdict> verdicts, Interfaces interfaces) implements Silence {}

    /** A BGPAdvertisement asks for it. Each node has its reason, in words. */
    record NotRouted(Map<String, String> reasons) implements Silence {}

    default Notice notice() {
        String why = switch (this) {
            case NoPool() -> "its address lies in no IPAddressPool. Add the address to a pool.";
            case NoAdvertisement(String pool) ->
                "no L2Advertisement or BGPAdvertisement selects both it and its pool, \"%s\". Create one, or check the pools and selectors of those that exist."
                        .formatted(pool);
            case SharedUnderServiceSelectors(String advertisement) ->
                "it has the allow-shared-ip annotation, and L2Advertisement \"%s\" has spec.serviceSelectors. Remove one of the two."
                        .formatted(advertisement);
            case NoEndpoints() ->
                "it has no ready endpoint in the family of its address. Check its selector, and that its Pods are ready.";
            case NoNode(Map<String, Verdict> verdicts, Interfaces(List<String> names)) ->
                "no node is able to. " + byReason(verdicts, Verdict::explanation)
                        + (names.isEmpty() ? "" : " The allowed interfaces are: " + String.join(", ", names) + ".");
            case NotRouted(Map<String, String> reasons) ->
                "no node advertises it by BGP. " + byReason(reasons, words -> words);
        };
        boolean lacksLink = this instanceof NoNode none && none.verdicts().containsValue(Verdict.NO_USABLE_LINK);
        // MetalLB has a reason of its own for a missing interface, and software may look for it.
        return Notice.warning(lacksLink ? "announceFailed" : "NotAnnounced", "Nobody announces this Service: " + why);
    }

    private static <R extends Comparable<R>> String byReason(Map<String, R> reasons, Function<R, String> words) {
        Map<R, List<String>> nodes = new TreeMap<>(reasons)
                .entrySet().stream()
                        .collect(groupingBy(Map.Entry::getValue, TreeMap::new, mapping(Map.Entry::getKey, toList())));
        return nodes.entrySet().stream()
                .map(group -> few(group.getValue()) + ": " + words.apply(group.getKey()) + ".")
                .collect(joining(" "));
    }

    private static String few(List<String> nodes) {
        int shown = Math.min(nodes.size(), 3);
        String rest = nodes.size() > shown ? " and " + (nodes.size() - shown) + " more" : "";
        return String.join(", ", nodes.subList(0, shown)) + rest;
    }
}
