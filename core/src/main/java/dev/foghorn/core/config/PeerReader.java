package dev.foghorn.core.config;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;

import dev.foghorn.core.address.AddressAdvice;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.bgp.Asn;
import dev.foghorn.core.bgp.BfdSettings;
import dev.foghorn.core.bgp.Destination;
import dev.foghorn.core.bgp.Neighbor;
import dev.foghorn.core.bgp.Password;
import dev.foghorn.core.bgp.PeerAs;
import dev.foghorn.core.bgp.SessionSettings;
import dev.foghorn.core.config.BgpPeerSpec.Switch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks one BGPPeer, and looks up what it refers to. */
final class PeerReader {
    private static final String NEXT_HOP = "foghorn.dev/next-hop";
    private static final String NODE = "node";
    private static final int BGP_PORT = 179;
    private static final Pattern DEVICE = Pattern.compile("[!-~&&[^/:]]{0,15}");

    private final BgpPeerSpec spec;
    private final Findings findings;

    PeerReader(BgpPeerSpec spec, Findings findings) {
        this.spec = spec;
        this.findings = findings;
    }

    /** The result means nothing if the findings now hold an error. */
    BgpPeer read(Map<String, PasswordSecret> secrets, Map<String, BfdSettings> profiles) {
        findings.checkSelectors("spec.nodeSelectors", spec.nodeSelectors());
        if (has(Switch.DISABLE_MP)) {
            findings.warning("spec.disableMP", "has no effect", "Remove it");
        }
        Destination destination = destination();
        PeerTimers timers = PeerTimers.read(spec.timers(), findings);
        var session = new SessionSettings(
                destination,
                password(secrets),
                localAs(),
                peerAs(),
                routerId(),
                timers.holdSeconds(),
                has(Switch.DUAL_STACK) || destination.isUnnumbered()
                        ? Set.of(IPV4, IPV6)
                        : Set.of(destination.family()),
                has(Switch.GRACEFUL_RESTART));
        String nextHop = new Annotations(spec.annotations(), List.of(NEXT_HOP), findings).text(NEXT_HOP);
        var neighbor = new Neighbor(
                spec.name(),
                session,
                timers.keepalive(),
                timers.retry(),
                nextHop.equals(NODE) || nextHop.isEmpty() ? List.of() : nextHops(nextHop),
                bfd(profiles, destination),
                has(Switch.MULTIHOP));
        return new BgpPeer(spec.metadata(), spec.nodeSelectors(), neighbor, nextHop.equals(NODE));
    }

    private Destination destination() {
        BgpPeerSpec.Addressing typed = spec.addressing();
        checkExactlyOne(
                "peerAddress",
                !typed.peerAddress().isEmpty(),
                "interface",
                !typed.link().isEmpty());
        checkDevice("spec.interface", typed.link());
        checkDevice("spec.vrf", typed.vrf());
        findings.checkRange("spec.peerPort", typed.port(), 0, 0xFFFF);
        // A link belongs to at most one VRF, so a socket that is bound to the link is in the VRF too.
        var destination = new Destination(
                address("spec.peerAddress", typed.peerAddress()),
                typed.port() == 0 ? BGP_PORT : typed.port(),
                typed.link().isEmpty() ? typed.vrf() : typed.link(),
                address("spec.sourceAddress", typed.sourceAddress()));
        if (findings.isSound()
                && destination
                        .source()
                        .filter(source -> source.family() != destination.family())
                        .isPresent()) {
            findings.error(
                    "spec.sourceAddress", "is not in the peer's family", "Use an " + destination.family() + " address");
        }
        if (destination.address().filter(IpAddress::isUnspecified).isPresent()) {
            findings.error("spec.peerAddress", "names no host", "Give the router's address");
        }
        return destination;
    }

    private Asn localAs() {
        BgpPeerSpec.Numbers numbers = spec.numbers();
        Asn mine = asn("spec.myASN", numbers.myAsn());
        return numbers.localAsn() == 0 ? mine : asn("spec.localASN", numbers.localAsn());
    }

    private PeerAs peerAs() {
        BgpPeerSpec.Numbers numbers = spec.numbers();
        checkExactlyOne(
                "peerASN",
                numbers.peerAsn() != 0,
                "dynamicASN",
                !numbers.dynamicAsn().isEmpty());
        if (numbers.peerAsn() == 0) {
            if (!List.of("", "internal", "external").contains(numbers.dynamicAsn())) {
                findings.error(
                        "spec.dynamicASN", "is " + Problem.quote(numbers.dynamicAsn()), "Use internal or external");
            }
            return numbers.dynamicAsn().equals("internal") ? new PeerAs.Internal() : new PeerAs.External();
        }
        if (has(Switch.MULTIHOP) && numbers.peerAsn() == numbers.myAsn()) {
            findings.error(
                    "spec.ebgpMultiHop",
                    "is set, but the peer is in our own AS",
                    "Remove it: iBGP crosses routers anyway");
        }
        return new PeerAs.Exactly(asn("spec.peerASN", numbers.peerAsn()));
    }

    private Optional<IpAddress> routerId() {
        Optional<IpAddress> id = address("spec.routerID", spec.numbers().routerId());
        if (id.filter(address -> address.family() != IPV4 || address.isUnspecified())
                .isPresent()) {
            findings.error(
                    "spec.routerID", "is " + id.get(), "Use an IPv4 address other than 0.0.0.0, or remove the field");
        }
        return id;
    }

    private Password password(Map<String, PasswordSecret> secrets) {
        if (spec.passwordSecret().isEmpty()) {
            return checked("spec.password", spec.password());
        }
        String field = "spec.passwordSecret";
        String names = "names " + Problem.quote(spec.passwordSecret());
        PasswordSecret secret = secrets.get(spec.passwordSecret());
        if (spec.password().isSet()) {
            findings.error(field, "is set, and so is spec.password", "Remove one of them");
        } else if (secret == null) {
            findings.error(
                    field,
                    names + ", but no Secret of type " + PasswordSecret.TYPE + " has that name",
                    "Create it, with that type, in namespace " + namespace());
        } else if (secret.password().isEmpty()) {
            findings.error(field, names + ", a Secret with no key \"password\"", "Add the key");
        } else {
            return checked(field, secret.password().get());
        }
        return Password.NONE;
    }

    private Password checked(String field, Password password) {
        byte[] key = password.reveal();
        if (key.length > Password.MOST_BYTES) {
            findings.error(
                    field,
                    "gives a password that is too long for TCP-MD5",
                    "Use at most " + Password.MOST_BYTES + " bytes");
        } else if (key.length > 0 && key[key.length - 1] == '\n') {
            findings.warning(
                    field, "gives a password that ends in a line break", "Remove it, unless the router's has one too");
        }
        return password;
    }

    private Optional<BfdSettings> bfd(Map<String, BfdSettings> profiles, Destination destination) {
        BfdSettings profile = profiles.get(spec.bfdProfile());
        String is = "is " + Problem.quote(spec.bfdProfile());
        if (profile == null && !spec.bfdProfile().isEmpty()) {
            findings.error(
                    "spec.bfdProfile",
                    is + ", but no sound BFDProfile has that name",
                    "Create it in namespace " + namespace() + ", or remove the field to run without BFD");
        } else if (profile != null
                && profile.echoInterval() != 0
                && (has(Switch.MULTIHOP) || destination.family() != IPV4)) {
            findings.warning(
                    "spec.bfdProfile",
                    is + ", whose echoMode works only for an IPv4 peer one hop away, so BFD runs without echo",
                    "Use a profile without echoMode");
        }
        return Optional.ofNullable(profile);
    }

    private List<IpAddress> nextHops(String typed) {
        List<String> items = List.of(typed.split(",", -1));
        List<IpAddress> addresses = items.stream()
                .flatMap(item -> IpAddress.parse(item).stream())
                .filter(address -> !address.isUnspecified())
                .toList();
        if (addresses.stream().map(IpAddress::family).distinct().count() != items.size()) {
            findings.error(
                    Annotations.field(NEXT_HOP),
                    "is " + Problem.quote(typed),
                    "Write \"node\", an address, or one address of each family with a comma between them");
        }
        return addresses;
    }

    private Asn asn(String field, long number) {
        return findings.checkRange(field, number, 1, Asn.LARGEST) ? new Asn(number) : Asn.TRANS;
    }

    private Optional<IpAddress> address(String field, String typed) {
        Optional<IpAddress> parsed = IpAddress.parse(typed);
        if (parsed.isEmpty() && !typed.isEmpty()) {
            findings.error(
                    field, "is " + Problem.quote(typed) + ", which is not an IP address", AddressAdvice.mendFor(typed));
        }
        return parsed;
    }

    /** The kernel would cut a longer name short, and might then find another device. */
    private void checkDevice(String field, String name) {
        if (!DEVICE.matcher(name).matches()) {
            findings.error(
                    field,
                    "is " + Problem.quote(name) + ", which no device can be called",
                    "Use a name that \"ip link\" shows");
        }
    }

    private void checkExactlyOne(String field, boolean isSet, String other, boolean otherIsSet) {
        if (isSet == otherIsSet) {
            findings.error(
                    "spec." + field,
                    (isSet ? "is set, and so is spec." : "is missing, and so is spec.") + other,
                    "Set exactly one of them");
        }
    }

    private boolean has(Switch option) {
        return spec.switches().contains(option);
    }

    private String namespace() {
        return spec.metadata().ref().namespace();
    }
}
