package dev.foghorn.core.election;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.link.Link;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Works out which nodes have speakers, and where to reach them. */
public final class Roster {
    /** On a Node, asks for its addresses to move away. */
    public static final String DRAIN_ANNOTATION = "foghorn.dev/drain";

    private static final Set<String> NO = Set.of("false", "no", "off", "0");

    private static final List<String> CONTROL_PLANE_LABELS = List.of(
            "node-role.kubernetes.io/control-plane",
            "node-role.kubernetes.io/controlplane",
            "node-role.kubernetes.io/master");

    public record SpeakerPod(String node, List<IpAddress> addresses) {}

    private final Set<Family> families;
    private final boolean everyNode;

    // A rollout leaves a node without a Pod for a while, which is just when its addresses need a stand-in.
    private final Map<String, Optional<IpAddress>> hadPod = new HashMap<>();

    /** With {@code everyNode}, any Node may have a speaker, as we must assume when speakers do not talk. */
    public Roster(Set<Family> families, boolean everyNode) {
        this.families = families;
        this.everyNode = everyNode;
    }

    public static boolean isDraining(Node node) {
        String value = node.annotations().get(DRAIN_ANNOTATION);
        return value != null && !NO.contains(value.strip().toLowerCase(Locale.ROOT));
    }

    /** Takes the Nodes by name, and the links of each speaker that has published them. */
    public List<Member> members(
            Map<String, Node> nodes, Collection<SpeakerPod> pods, Map<String, List<Link>> published) {
        var withPod = new HashMap<String, Optional<IpAddress>>();
        pods.forEach(pod ->
                withPod.merge(pod.node(), ofOurFamily(pod.addresses().stream()), (one, other) -> one.or(() -> other)));
        hadPod.putAll(withPod);
        hadPod.keySet().retainAll(nodes.keySet());
        var members = new ArrayList<Member>();
        for (Node node : nodes.values()) {
            String name = node.name();
            if (everyNode || hadPod.containsKey(name) || published.containsKey(name)) {
                Optional<IpAddress> address = hadPod.getOrDefault(name, Optional.empty())
                        .or(() -> ofOurFamily(node.internalAddresses().stream()));
                members.add(new Member(
                        name,
                        address,
                        withPod.containsKey(name),
                        node.ready(),
                        isDraining(node),
                        CONTROL_PLANE_LABELS.stream().anyMatch(node.labels()::containsKey),
                        published.getOrDefault(name, List.of())));
            }
        }
        return members;
    }

    private Optional<IpAddress> ofOurFamily(Stream<IpAddress> addresses) {
        return addresses.filter(address -> families.contains(address.family())).findFirst();
    }
}
