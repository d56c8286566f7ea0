package dev.foghorn.lab.cluster;

import static dev.foghorn.core.address.Family.IPV4;
import static dev.foghorn.core.address.Family.IPV6;

import dev.foghorn.core.address.Mac;
import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.host.Segment;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;

/** A host with a Node object, kube-proxy and a speaker. */
public final class Node extends Host {
    private static final PatchContext MERGE = PatchContext.of(PatchType.STRATEGIC_MERGE);

    private final Cluster cluster;
    private final Daemon proxy;
    private final FoghornPod speaker;

    /** Starts kube-proxy, but not yet the speaker. */
    public Node(String name, int number, Segment lan, Cluster cluster) {
        super(name, number, lan);
        this.cluster = cluster;
        cluster.api()
                .resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .endMetadata()
                        .build())
                .create();
        restoreObject();
        speaker = FoghornPod.speaker(cluster, this);
        proxy = new Daemon(
                this,
                "proxy",
                List.of(
                        "kube-proxy",
                        "--kubeconfig=" + ControlPlane.kubeconfig("proxy"),
                        "--hostname-override=" + name,
                        "--proxy-mode=nftables",
                        "--iptables-min-sync-period=0",
                        // Zero leaves the kernel's own settings alone, some of which the whole machine shares.
                        "--conntrack-max-per-core=0",
                        "--conntrack-tcp-timeout-established=0",
                        "--conntrack-tcp-timeout-close-wait=0"));
        proxy.start();
    }

    public FoghornPod speaker() {
        return speaker;
    }

    public Daemon proxy() {
        return proxy;
    }

    public boolean owns(Mac mac) {
        return links().stream().anyMatch(link -> link.mac().equals(mac));
    }

    /** The Node and its speaker Pod stay Ready in the API, as they do for a while in a real cluster. */
    public void powerOff() {
        cut();
        speaker.kill();
        proxy.kill();
    }

    /** The kernel comes back knowing no connection, neighbor or Service. Returns once the speaker is ready. */
    public void powerOn() {
        flushProxyRules();
        forgetNeighbors();
        reconnect();
        proxy.start();
        speaker.start();
        speaker.awaitReady();
    }

    /** Ends all forwarding of Service traffic, for as long as kube-proxy is down. */
    public void flushProxyRules() {
        // Adding first makes this safe to repeat.
        run(
                "for ip in ip ip6; do nft \"add table $ip kube-proxy; delete table $ip kube-proxy\"; done; conntrack --flush");
    }

    public void label(String key, String value) {
        object().patch(MERGE, "{\"metadata\": {\"labels\": {\"%s\": \"%s\"}}}".formatted(key, value));
    }

    public void unlabel(String key) {
        object().patch(MERGE, "{\"metadata\": {\"labels\": {\"%s\": null}}}".formatted(key));
    }

    public void annotate(String key, String value) {
        object().patch(MERGE, "{\"metadata\": {\"annotations\": {\"%s\": \"%s\"}}}".formatted(key, value));
    }

    public void cordon() {
        object().patch(MERGE, "{\"spec\": {\"unschedulable\": true}}");
    }

    /** Sets a condition such as {@code Ready} or {@code NetworkUnavailable}. */
    public void setCondition(String type, boolean holds) {
        object().subresource("status").patch(MERGE, """
                {"status": {"conditions": [{"type": "%s", "status": "%s"}]}}
                """.formatted(type, holds ? "True" : "False"));
    }

    public String uid() {
        return object().get().getMetadata().getUid();
    }

    /** Makes the Node object that of a healthy node with no labels but its name. */
    public void restoreObject() {
        var node = object().get();
        node.getMetadata().setLabels(Map.of("kubernetes.io/hostname", name()));
        node.getMetadata().setAnnotations(Map.of());
        node.setSpec(new NodeSpec());
        cluster.api().resource(node).update();
        object().subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), """
                {"status": {
                  "addresses": [{"type": "InternalIP", "address": "%s"}, {"type": "InternalIP", "address": "%s"}],
                  "conditions": [{"type": "Ready", "status": "True"}]}}
                """.formatted(address(IPV4), address(IPV6)));
    }

    private Resource<io.fabric8.kubernetes.api.model.Node> object() {
        return cluster.api().nodes().withName(name());
    }
}
