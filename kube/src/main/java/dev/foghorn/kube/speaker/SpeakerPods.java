package dev.foghorn.kube.speaker;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.election.Roster.SpeakerPod;
import dev.foghorn.kube.Json;
import dev.foghorn.kube.Query;
import dev.foghorn.kube.Resource;
import java.util.Optional;
import java.util.Set;

/** The speaker Pods that run, or are about to. */
public final class SpeakerPods {
    private static final Set<String> ENDED = Set.of("Succeeded", "Failed");

    private SpeakerPods() {}

    public static Query<SpeakerPod> query(String namespace, String labelSelector) {
        return Query.ofSome(Resource.PODS, SpeakerPods::reduce).in(namespace).labelled(labelSelector);
    }

    private static Optional<SpeakerPod> reduce(Json pod) {
        String node = pod.get("spec").text("nodeName");
        Json status = pod.get("status");
        if (node.isEmpty() || ENDED.contains(status.text("phase"))) {
            return Optional.empty();
        }
        var addresses = status.list("podIPs").stream().flatMap(entry -> IpAddress.parse(entry.text("ip")).stream());
        return Optional.of(new SpeakerPod(node, addresses.toList()));
    }
}
