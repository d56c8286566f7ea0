package dev.foghorn.kube;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;
import static dev.foghorn.kube.ConfigQueries.metadata;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.bgp.Password;
import dev.foghorn.core.config.BfdProfileSpec;
import dev.foghorn.core.config.BgpAdvertisementSpec;
import dev.foghorn.core.config.BgpPeerSpec;
import dev.foghorn.core.config.BgpPeerSpec.Switch;
import dev.foghorn.core.config.CommunitySpec;
import dev.foghorn.core.config.PasswordSecret;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** Reduces the BGP configuration kinds, and the Secrets that hold passwords, to specs. */
final class BgpQueries {
    private static final Resource PEERS = new Resource("metallb.io/v1beta2", "BGPPeer", "bgppeers");
    private static final Resource ADVERTISEMENTS = Resource.metallb("BGPAdvertisement", "bgpadvertisements");
    private static final Resource BFD_PROFILES = Resource.metallb("BFDProfile", "bfdprofiles");
    private static final Resource COMMUNITIES = Resource.metallb("Community", "communities");
    private static final Resource SECRETS = new Resource("v1", "Secret", "secrets");

    private static final Map<Switch, String> SWITCHES = Map.ofEntries(
            Map.entry(Switch.GRACEFUL_RESTART, "enableGracefulRestart"),
            Map.entry(Switch.MULTIHOP, "ebgpMultiHop"),
            Map.entry(Switch.DUAL_STACK, "dualStackAddressFamily"),
            Map.entry(Switch.DISABLE_MP, "disableMP"));

    private BgpQueries() {}

    static Query<BgpPeerSpec> peers(String namespace) {
        return Query.of(PEERS, BgpQueries::peer).in(namespace);
    }

    static Query<BgpAdvertisementSpec> advertisements(String namespace) {
        return Query.of(ADVERTISEMENTS, BgpQueries::advertisement).in(namespace);
    }

    static Query<BfdProfileSpec> bfdProfiles(String namespace) {
        return Query.of(BFD_PROFILES, BgpQueries::bfdProfile).in(namespace);
    }

    static Query<CommunitySpec> communities(String namespace) {
        return Query.of(COMMUNITIES, BgpQueries::community).in(namespace);
    }

    /** The server does the filtering, so no other Secret ever reaches this process. */
    static Query<PasswordSecret> passwords(String namespace) {
        return new Query<>(
                SECRETS, namespace, "", "type=" + PasswordSecret.TYPE, object -> Optional.of(password(object)));
    }

    private static BgpPeerSpec peer(Json object) {
        Json spec = object.get("spec");
        return new BgpPeerSpec(
                metadata(PEERS, object),
                annotations(object),
                spec.list("nodeSelectors", ConfigQueries::selector),
                new BgpPeerSpec.Numbers(
                        spec.number("myASN"),
                        spec.number("localASN"),
                        spec.number("peerASN"),
                        spec.text("dynamicASN"),
                        spec.text("routerID")),
                new BgpPeerSpec.Addressing(
                        spec.text("peerAddress"),
                        spec.text("interface"),
                        (int) spec.number("peerPort"),
                        spec.text("sourceAddress"),
                        spec.text("vrf")),
                new BgpPeerSpec.Timers(spec.text("holdTime"), spec.text("keepaliveTime"), spec.text("connectTime")),
                Password.of(spec.text("password")),
                spec.get("passwordSecret").text("name"),
                spec.text("bfdProfile"),
                SWITCHES.entrySet().stream()
                        .filter(field -> spec.flag(field.getValue(), false))
                        .map(Map.Entry::getKey)
                        .collect(toUnmodifiableSet()));
    }

    private static BgpAdvertisementSpec advertisement(Json object) {
        Json spec = object.get("spec");
        return new BgpAdvertisementSpec(
                metadata(ADVERTISEMENTS, object),
                annotations(object),
                ConfigQueries.scope(spec),
                spec.texts("peers"),
                prefixLength(spec, "aggregationLength", IPV4),
                prefixLength(spec, "aggregationLengthV6", IPV6),
                spec.number("localPref"),
                spec.texts("communities"));
    }

    /** The schema's defaults do not reach an object that has no spec at all. */
    private static long prefixLength(Json spec, String field, Family family) {
        return spec.get(field).isPresent() ? spec.number(field) : family.bits();
    }

    private static BfdProfileSpec bfdProfile(Json object) {
        Json spec = object.get("spec");
        return new BfdProfileSpec(
                metadata(BFD_PROFILES, object),
                spec.number("receiveInterval"),
                spec.number("transmitInterval"),
                spec.number("detectMultiplier"),
                spec.flag("echoMode", false),
                spec.number("echoInterval"),
                spec.flag("passiveMode", false),
                spec.number("minimumTtl"));
    }

    private static CommunitySpec community(Json object) {
        return new CommunitySpec(
                metadata(COMMUNITIES, object),
                object.get("spec")
                        .list(
                                "communities",
                                alias -> new CommunitySpec.Alias(alias.text("name"), alias.text("value"))));
    }

    private static PasswordSecret password(Json object) {
        return new PasswordSecret(
                metadata(SECRETS, object),
                Optional.of(object.get("data").get("password"))
                        .filter(Json::isPresent)
                        .map(encoded -> new Password(Base64.getDecoder().decode(encoded.text()))));
    }

    private static Map<String, String> annotations(Json object) {
        return object.metadata().textMap("annotations", key -> key.startsWith("foghorn.dev/"));
    }
}
