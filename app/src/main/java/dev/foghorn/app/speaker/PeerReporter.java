package dev.foghorn.app.speaker;

import dev.foghorn.core.cluster.Node;
import dev.foghorn.core.cluster.Notice;
import dev.foghorn.kube.Events;
import dev.foghorn.protocol.liveness.PeerNews;
import dev.foghorn.protocol.liveness.Presence;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator how the other nodes are doing: changes in the log, and lasting faults as Events on the Node. */
final class PeerReporter {
    private static final Logger LOG = LoggerFactory.getLogger(PeerReporter.class);

    private static final Set<Presence> PASSING = Set.of(Presence.AWAY, Presence.MUFFLED);
    private static final String DEAF = "ProbesUnanswered";
    private static final String BLOCKED = "LivenessBlocked";

    private final Map<String, Map<String, Notice>> standing = new HashMap<>();
    private final SpeakerSettings settings;
    private final Events events;
    private final Map<String, Node> nodes;

    PeerReporter(SpeakerSettings settings, Events events, Map<String, Node> nodes) {
        this.settings = settings;
        this.events = events;
        this.nodes = nodes;
    }

    void report(PeerNews news) {
        switch (news) {
            case PeerNews.Changed(String node, Presence from, Presence to) -> {
                if (to == Presence.PRESENT || to == Presence.DEAD) {
                    withdraw(node, BLOCKED);
                }
                // A collection or a busy CPU makes a speaker come and go with no harm done.
                boolean routine = PASSING.contains(to) || (PASSING.contains(from) && to == Presence.PRESENT);
                (routine ? LOG.atDebug() : LOG.atInfo())
                        .addKeyValue("node", node)
                        .log(describe(to));
            }
            case PeerNews.AnswersProbes(String node) -> withdraw(node, DEAF);
            case PeerNews.IgnoresProbes(String node) ->
                warn(
                        node,
                        DEAF,
                        "Node %s does not answer ICMP echo from %s, so its death would take 3 s to notice. Allow echo requests and replies between the nodes."
                                .formatted(node, settings.node()));
            case PeerNews.PortBlocked(String node) ->
                warn(
                        node,
                        BLOCKED,
                        "The speaker on %s answers on the LAN, but the one on %s cannot talk to it. Allow UDP port %d between the nodes, and check that both have the same memberlist Secret."
                                .formatted(node, settings.node(), settings.port()));
        }
    }

    private void warn(String name, String reason, String message) {
        LOG.warn("{}", message);
        standing.computeIfAbsent(name, _ -> new TreeMap<>()).put(reason, Notice.warning(reason, message));
        publish(name);
    }

    private void withdraw(String name, String reason) {
        Map<String, Notice> notices = standing.get(name);
        if (notices != null && notices.remove(reason) != null) {
            publish(name);
        }
    }

    private void publish(String name) {
        Node node = nodes.get(name);
        if (node != null) {
            events.stands(
                    node.ref(),
                    List.copyOf(standing.getOrDefault(name, Map.of()).values()));
        }
    }

    private static String describe(Presence presence) {
        return switch (presence) {
            case PRESENT -> "The speaker is up";
            case AWAY -> "The speaker is quiet, but its host answers";
            case MUFFLED -> "The speaker is heard only on the LAN";
            case DOUBTED -> "The host is silent, but so is everything else";
            case DEAD -> "The host is silent, and taken for dead";
            case LAPSED -> "The host answers, but its speaker is gone";
        };
    }
}
