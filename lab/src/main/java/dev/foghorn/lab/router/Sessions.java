package dev.foghorn.lab.router;

import static java.util.stream.Collectors.joining;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.host.Link;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The sessions that a router is to accept. Unless told otherwise: the router is AS 64500, with both families on. */
public final class Sessions {
    public static final long ROUTER_AS = 64500;

    public enum Feature {
        BFD,
        BFD_ECHO,
        GRACEFUL_RESTART,
        MULTIHOP,
        /** RFC 8950. */
        EXTENDED_NEXT_HOP,
        NO_IPV6,
        NO_CAPABILITIES,
        ONE_PATH
    }

    /** The link is that of an unnumbered neighbor, and otherwise empty. */
    record Remote(IpAddress address, String link, long asn) {}

    final List<Remote> remotes = new ArrayList<>();
    private final Set<Feature> features = EnumSet.noneOf(Feature.class);
    long asn = ROUTER_AS;
    String password = "";

    public Sessions from(IpAddress address, long remoteAsn) {
        remotes.add(new Remote(address, "", remoteAsn));
        return this;
    }

    public Sessions from(List<? extends Host> hosts, Family family, long remoteAsn) {
        hosts.forEach(host -> from(host.address(family), remoteAsn));
        return this;
    }

    public Sessions unnumbered(Link ours, Link theirs, long remoteAsn) {
        remotes.add(new Remote(theirs.linkLocal(), ours.name(), remoteAsn));
        return with(Feature.EXTENDED_NEXT_HOP);
    }

    public Sessions routerAs(long number) {
        asn = number;
        return this;
    }

    public Sessions password(String key) {
        password = key;
        return this;
    }

    public Sessions with(Feature... wanted) {
        features.addAll(List.of(wanted));
        return this;
    }

    /** The text if the feature is on, and otherwise nothing. */
    String when(Feature feature, String text) {
        return has(feature) ? text : "";
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    String each(Function<Remote, String> describe) {
        return remotes.stream().map(describe).collect(joining());
    }
}
