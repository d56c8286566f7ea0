package dev.foghorn.core.config;

import dev.foghorn.core.bgp.BfdSettings;
import dev.foghorn.core.bgp.Community;
import dev.foghorn.core.cluster.Selector;
import dev.foghorn.core.config.BgpConfiguration.Fault;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One pass over the BGP kinds: first the objects that others refer to, then those that refer to them. */
final class BgpLoader {
    private final Collection<? extends ConfigObject> objects;
    private final Pools pools;
    private final BgpConfiguration previous;
    private final List<Fault> faults = new ArrayList<>();

    BgpLoader(Collection<? extends ConfigObject> objects, Pools pools, BgpConfiguration previous) {
        this.objects = objects;
        this.pools = pools;
        this.previous = previous;
    }

    BgpConfiguration load() {
        Map<String, BfdSettings> profiles = profiles();
        Map<String, Community> aliases = aliases();
        Map<String, PasswordSecret> secrets = new HashMap<>();
        all(PasswordSecret.class).forEach(secret -> secrets.put(secret.name(), secret));
        List<BgpPeer> peers = all(BgpPeerSpec.class).stream()
                .flatMap(spec -> peer(spec, secrets, profiles).stream())
                .toList();
        List<BgpAdvertisement> advertisements = all(BgpAdvertisementSpec.class).stream()
                .flatMap(spec -> advertisement(spec, aliases).stream())
                .toList();
        return new BgpConfiguration(pools, peers, advertisements, List.copyOf(faults));
    }

    private Map<String, BfdSettings> profiles() {
        var profiles = new HashMap<String, BfdSettings>();
        for (BfdProfileSpec spec : all(BfdProfileSpec.class)) {
            var findings = new Findings(spec);
            BfdSettings settings = spec.read(findings);
            if (findings.isSound()) {
                profiles.put(spec.name(), settings);
            }
            record(spec, findings, List.of());
        }
        return profiles;
    }

    private Map<String, Community> aliases() {
        var aliases = new HashMap<String, Community>();
        for (CommunitySpec spec : all(CommunitySpec.class)) {
            var findings = new Findings(spec);
            spec.addTo(aliases, findings);
            record(spec, findings, List.of());
        }
        return aliases;
    }

    private Optional<BgpPeer> peer(
            BgpPeerSpec spec, Map<String, PasswordSecret> secrets, Map<String, BfdSettings> profiles) {
        var findings = new Findings(spec);
        BgpPeer peer = new PeerReader(spec, findings).read(secrets, profiles);
        record(spec, findings, spec.nodeSelectors());
        return findings.isSound() ? Optional.of(peer) : lastGood(spec, previous.peers(), BgpPeer::metadata);
    }

    private Optional<BgpAdvertisement> advertisement(BgpAdvertisementSpec spec, Map<String, Community> aliases) {
        var findings = new Findings(spec);
        Optional<BgpAdvertisement> readable =
                Optional.of(spec.read(aliases, findings)).filter(_ -> findings.isSound());
        readable.ifPresent(advertisement -> checkAggregation(advertisement, findings));
        record(spec, findings, spec.scope().nodeSelectors());
        // One that is too wide for some pool still serves the rest, or adding a small pool would cause an outage.
        return findings.isSound()
                ? readable
                : lastGood(spec, previous.advertisements(), BgpAdvertisement::metadata)
                        .filter(old -> readable.isEmpty() || fitsEveryPool(old))
                        .or(() -> readable);
    }

    private boolean fitsEveryPool(BgpAdvertisement advertisement) {
        return poolsOf(advertisement)
                .allMatch(pool -> advertisement.overreach(pool).isEmpty());
    }

    private void checkAggregation(BgpAdvertisement advertisement, Findings findings) {
        poolsOf(advertisement)
                .forEach(pool -> advertisement
                        .overreach(pool)
                        .ifPresent(range -> findings.error(
                                BgpAdvertisement.lengthField(range.family()),
                                "is %d, which is wider than %s in pool %s"
                                        .formatted(
                                                advertisement.length(range.family()),
                                                range,
                                                Problem.quote(pool.name())),
                                "Use " + range.shortestPrefixLength() + " or more, or leave that pool out")));
    }

    private Stream<Pool> poolsOf(BgpAdvertisement advertisement) {
        return pools.inForce().stream().filter(advertisement.scope()::selects);
    }

    /** Malformed selectors may match no node at all, so then every node reports the object. */
    private void record(ConfigObject object, Findings findings, List<Selector> nodeSelectors) {
        var ofSelectors = new Findings(object);
        ofSelectors.checkSelectors("", nodeSelectors);
        findings.problems()
                .forEach(problem -> faults.add(new Fault(problem, ofSelectors.isSound() ? nodeSelectors : List.of())));
    }

    private static <T> Optional<T> lastGood(ConfigObject object, List<T> inForce, Function<T, Metadata> metadata) {
        return inForce.stream()
                .filter(old ->
                        metadata.apply(old).ref().equals(object.metadata().ref()))
                .findFirst();
    }

    private <T extends ConfigObject> List<T> all(Class<T> kind) {
        return Configuration.oldestFirst(objects, kind);
    }
}
