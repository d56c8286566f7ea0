package dev.foghorn.core.config;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.Password;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.config.BgpPeerSpec.Switch;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** BGP objects as a user would write them. Each is younger than those made before it. */
public final class BgpManifests {
    private final Map<String, Metadata> identities = new HashMap<>();

    public PoolSpec pool(String name, String... addresses) {
        return new PoolSpec(metadata("IPAddressPool", name), List.of(addresses), true, false, Optional.empty());
    }

    /** An eBGP peer, with fields overridden in the form {@code holdTime=9s}. */
    public BgpPeerSpec peer(String name, String... overrides) {
        var fields = new Fields("myASN=64500 peerASN=64501 peerAddress=10.0.0.1", overrides);
        var switches = EnumSet.noneOf(Switch.class);
        fields.list("on").forEach(option -> switches.add(Switch.valueOf(option)));
        return new BgpPeerSpec(
                metadata("BGPPeer", name),
                fields.annotations(),
                fields.selectors("nodes"),
                new BgpPeerSpec.Numbers(
                        fields.number("myASN"),
                        fields.number("localASN"),
                        fields.number("peerASN"),
                        fields.text("dynamicASN"),
                        fields.text("routerID")),
                new BgpPeerSpec.Addressing(
                        fields.text("peerAddress"),
                        fields.text("interface"),
                        (int) fields.number("peerPort"),
                        fields.text("sourceAddress"),
                        fields.text("vrf")),
                new BgpPeerSpec.Timers(
                        fields.text("holdTime"), fields.text("keepaliveTime"), fields.text("connectTime")),
                Password.of(fields.text("password")),
                fields.text("passwordSecret"),
                fields.text("bfdProfile"),
                switches);
    }

    public BgpAdvertisementSpec advertisement(String name, String... overrides) {
        var fields = new Fields("aggregationLength=32 aggregationLengthV6=128", overrides);
        return new BgpAdvertisementSpec(
                metadata("BGPAdvertisement", name),
                fields.annotations(),
                new Scope(fields.list("pools"), List.of(), fields.selectors("nodes"), fields.selectors("services")),
                fields.list("peers"),
                fields.number("aggregationLength"),
                fields.number("aggregationLengthV6"),
                fields.number("localPref"),
                fields.list("communities"));
    }

    public Metadata metadata(String kind, String name) {
        long serial = identities.size();
        return identities.computeIfAbsent(
                kind + name,
                _ -> new Metadata(
                        new ObjectRef("metallb.io/v1beta1", kind, "metallb-system", name, "uid-" + serial),
                        Instant.ofEpochSecond(serial),
                        Map.of()));
    }

    public static BgpConfiguration load(BgpConfiguration previous, List<? extends ConfigObject> objects) {
        return previous.reload(objects, Configuration.load(objects).pools());
    }

    /** A node whose one label is {@code rack}. */
    public static Node node(String name, String rack) {
        return new Node(
                name, name, Map.of("rack", rack), Map.of(), true, false, List.of(IpAddress.of("10.0.0.11")), List.of());
    }

    private static final class Fields {
        private final Map<String, String> values = new HashMap<>();

        Fields(String defaults, String... overrides) {
            Stream.concat(Stream.of(defaults), Stream.of(overrides))
                    .flatMap(Pattern.compile(" +")::splitAsStream)
                    .map(field -> field.split("=", 2))
                    .forEach(pair -> values.put(pair[0], pair[1]));
        }

        String text(String field) {
            return values.getOrDefault(field, "");
        }

        long number(String field) {
            return text(field).isEmpty() ? 0 : Long.parseLong(text(field));
        }

        List<String> list(String field) {
            return text(field).isEmpty() ? List.of() : List.of(text(field).split(",", -1));
        }

        /** Each is {@code key:value}. */
        List<Selector> selectors(String field) {
            return list(field).stream()
                    .map(label -> label.split(":", 2))
                    .map(pair -> Selector.of(pair[0], pair[1]))
                    .toList();
        }

        Map<String, String> annotations() {
            var annotations = new HashMap<>(values);
            annotations.keySet().removeIf(key -> !key.startsWith("foghorn.dev/"));
            return annotations;
        }
    }
}
