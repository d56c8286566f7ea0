package dev.foghorn.lab.controller;

import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.lab.Scenario;
import dev.foghorn.lab.cluster.AuditLog;
import dev.foghorn.lab.cluster.Cluster;
import dev.foghorn.lab.cluster.Service;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The controller against a real API server. The rules of allocation are tested on the pure core. */
class ControllerIT extends Scenario {
    private static final String POOL_ANNOTATION = "metallb.io/ip-allocated-from-pool";

    @Test
    void oneWriteGivesAnAddressAndThenTheControllerFallsSilent() {
        lab.pool("lan", "10.1.1.1 - 10.1.1.10", "2001:DB8:1:1::/64");
        awaitCounters("lan", 0, 10);

        Service web = lab.service("web").dualStack().expose();

        assertThat(web.addresses()).map(IpAddress::toString).containsExactly("10.1.1.1", "2001:db8:1:1::");
        assertThat(object("web").get().getMetadata().getAnnotations()).containsEntry(POOL_ANNOTATION, "lan");
        awaitCounters("lan", 1, 9);
        assertThat(statusOf("IPAddressPool", "lan")).containsEntry("availableIPv6", Long.MAX_VALUE - 1);
        eventually(() -> assertThat(web.events())
                .filteredOn(event -> event.getReason().equals("IPAllocated"))
                .singleElement()
                .satisfies(event -> {
                    assertThat(event.getSource().getComponent()).isEqualTo("metallb-controller");
                    assertThat(event.getLastTimestamp()).isNotNull();
                }));
        eventually(() -> assertThat(controllerWrites())
                .map(AuditLog.Write::resource)
                .containsSubsequence("services", "events")
                .containsSubsequence("services", "ipaddresspools"));
        List<AuditLog.Write> writes = controllerWrites();
        assertThat(writes)
                .filteredOn(write -> write.resource().equals("services"))
                .hasSize(1);
        throughout(Duration.ofSeconds(2), () -> assertThat(controllerWrites()).isEqualTo(writes));
    }

    @Test
    void aChangeOfTypeHandsTheAddressToTheServiceThatWasToldWhyItWaits() {
        lab.pool("only-one", "10.1.1.7");
        Service shop = lab.service("shop").expose();
        IpAddress address = shop.address();
        Service blog = lab.service("blog").requesting("10.1.1.7").expose();
        eventually(() ->
                assertThat(blog.warnings()).anyMatch(warning -> warning.contains("held by Service default/shop")));

        shop.patch("{\"spec\": {\"type\": \"ClusterIP\"}}");

        assertThat(blog.address()).isEqualTo(address);
        eventually(() ->
                assertThat(object("shop").get().getMetadata().getAnnotations()).doesNotContainKey(POOL_ANNOTATION));
    }

    @Test
    void addingASecondFamilyLeavesWhatOthersWroteOnTheFirst() {
        lab.pool("lan", "10.1.1.1");
        Service web = lab.service("web").expose();
        web.address();
        web.patch("{\"spec\": {\"ipFamilyPolicy\": \"PreferDualStack\"}}");
        object("web").subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), """
                {"metadata": {"annotations": {"example.com/theirs": "kept"}},
                 "status": {"loadBalancer": {"ingress": [{"ip": "10.1.1.1", "hostname": "web.example.com"}]}}}""");

        lab.pool("lan", "10.1.1.1", "2001:db8:1::1:1");

        eventually(() -> assertThat(
                        object("web").get().getStatus().getLoadBalancer().getIngress())
                .map(LoadBalancerIngress::getHostname)
                .containsExactly("web.example.com", null));
        assertThat(object("web").get().getMetadata().getAnnotations()).containsEntry("example.com/theirs", "kept");
    }

    @Test
    void aTypoIsReportedAndCostsNoAddressEvenAcrossARestart() {
        lab.pool("lan", "10.1.1.1-10.1.1.9");
        Service old = lab.service("old").expose();
        IpAddress address = old.address();

        lab.pool("lan", "10.1.1.1-9");
        lab.controller().replace();
        lab.pool("spare", "10.1.2.1");

        assertThat(lab.service("new").expose().address()).hasToString("10.1.2.1");
        assertThat(old.ingress()).containsExactly(address);
        String report = "IPAddressPool metallb-system/lan: spec.addresses[0] is \"10.1.1.1-9\", whose end is cut short."
                + " Write both ends in full: 10.1.1.1-10.1.1.9.";
        eventually(() -> assertThat(statusOf("ConfigurationState", "controller"))
                .containsEntry("result", "Invalid")
                .containsEntry("errorSummary", report));
        eventually(() -> assertThat(lab.cluster()
                        .api()
                        .v1()
                        .events()
                        .inNamespace(Cluster.NAMESPACE)
                        .list()
                        .getItems())
                .map(Event::getMessage)
                .contains(report));

        lab.pool("lan", "10.1.1.1-10.1.1.9");
        eventually(() -> assertThat(statusOf("ConfigurationState", "controller"))
                .containsEntry("result", "Valid")
                .containsEntry("errorSummary", ""));
    }

    @Test
    void aDeletedConfigurationStateReturnsOwnedByThePresentPod() {
        eventually(
                () -> assertThat(statusOf("ConfigurationState", "controller")).containsEntry("result", "Valid"));

        lab.controller().replacePodObject();
        lab.cluster().list("ConfigurationState").stream()
                .filter(state -> state.getMetadata().getName().equals("controller"))
                .forEach(state -> lab.cluster().api().resource(state).delete());

        String pod = lab.cluster()
                .api()
                .pods()
                .inNamespace(Cluster.NAMESPACE)
                .withName(lab.controller().toString())
                .get()
                .getMetadata()
                .getUid();
        eventually(() -> {
            GenericKubernetesResource state = find("ConfigurationState", "controller");
            assertThat(state.getMetadata().getOwnerReferences())
                    .map(OwnerReference::getUid)
                    .containsExactly(pod);
            assertThat(statusOf("ConfigurationState", "controller")).containsEntry("result", "Valid");
        });
    }

    @Test
    void aControllerKilledInTheMiddleOfABurstGivesNoAddressTwice() {
        List<Service> services = IntStream.range(0, 60)
                .mapToObj(i -> lab.service("s" + i).expose())
                .toList();
        lab.lanPool();
        IpAddress first = services.getFirst().address();

        lab.controller().kill();
        lab.controller().start();

        assertThat(services.stream().map(Service::address))
                .doesNotHaveDuplicates()
                .startsWith(first);
    }

    @Test
    void aStartingControllerVoidsEarlierWritesToAServiceThatStillWaits() {
        lab.controller().stop();
        lab.pool("lan", "10.1.1.1");
        lab.service("waits").requesting("10.9.9.9").expose();
        Service web = lab.service("web").expose();
        String lateWrite = """
                {"metadata": {"resourceVersion": "%s"}, "status": {"loadBalancer": {"ingress": [{"ip": "10.1.1.1"}]}}}""".formatted(object("waits").get().getMetadata().getResourceVersion());

        lab.controller().start();

        assertThat(web.address()).hasToString("10.1.1.1");
        assertThatThrownBy(() ->
                        object("waits").subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), lateWrite))
                .hasMessageContaining("the object has been modified");
        assertThat(object("web").get().getMetadata().getAnnotations()).doesNotContainKey("foghorn.dev/fence");
        eventually(() -> assertThat(controllerWrites())
                .filteredOn(write -> write.resource().equals("services"))
                .hasSize(3));
    }

    @Test
    void whatChangedWhileTheWatchesWereBrokenIsFoundByARelist() {
        lab.pool("only-one", "10.1.1.7");
        Service shop = lab.service("shop").expose();
        IpAddress address = shop.address();

        lab.controller().pause();
        lab.controlPlane().restartApiServer();
        shop.delete();
        Service blog = lab.service("blog").expose();
        // A server that starts after these changes has no history of them, and answers the old watch with 410.
        lab.controlPlane().restartApiServer();
        lab.controller().resume();

        assertThat(blog.address()).isEqualTo(address);
    }

    @Test
    void itIsAliveButNotReadyUntilItHasSeenTheCluster() {
        lab.controller().stop();
        assertThat(lab.controller().log().getLast()).contains("has stopped");
        lab.controlPlane().apiServer().kill();

        lab.controller().start();
        lab.controller()
                .await("complains", () -> lab.controller().log().getLast().contains("does not answer"));
        eventually(() -> assertThat(lab.controller().healthStatus("/healthz")).isEqualTo(OptionalInt.of(200)));
        assertThat(lab.controller().healthStatus("/readyz")).isEqualTo(OptionalInt.of(503));

        lab.controlPlane().restartApiServer();
        lab.controller().awaitReady();
        assertThat(lab.controller().log())
                .filteredOn(line -> line.contains("does not answer"))
                .hasSizeLessThan(3);
    }

    @Test
    void theCrdsServeBothVersionsOfAPeerAndEnforceTheirRulesWithNoWebhook() {
        String object = "apiVersion: metallb.io/%s\nkind: %s\nmetadata: {name: tor}\nspec: {%s}";
        String peer = "myASN: 64512, peerASN: 64513, peerAddress: 10.1.0.1";
        lab.cluster().apply(object.formatted("v1beta1", "BGPPeer", peer));
        lab.cluster().apply(object.formatted("v1beta2", "BGPPeer", peer + ", connectTime: 65535s"));
        lab.cluster().apply(object.formatted("v1beta1", "BGPAdvertisement", "serviceSelectors: [{}]"));

        assertThatThrownBy(() ->
                        lab.cluster().apply(object.formatted("v1beta2", "BGPPeer", peer + ", connectTime: 1500ms")))
                .hasMessageContaining("whole number of seconds");
        assertThatThrownBy(() -> lab.cluster()
                        .apply(object.formatted(
                                "v1beta1", "BGPAdvertisement", "serviceSelectors: [{}], aggregationLength: 24")))
                .hasMessageContaining("Remove the selectors or the aggregation");
    }

    private void awaitCounters(String pool, int assigned, int available) {
        eventually(() -> assertThat(statusOf("IPAddressPool", pool))
                .containsEntry("assignedIPv4", assigned)
                .containsEntry("availableIPv4", available));
    }

    private List<AuditLog.Write> controllerWrites() {
        return lab.cluster().writes().stream()
                .filter(write -> write.user().equals("controller"))
                .toList();
    }

    private Resource<io.fabric8.kubernetes.api.model.Service> object(String service) {
        return lab.cluster().api().services().inNamespace("default").withName(service);
    }

    private Map<String, Object> statusOf(String kind, String name) {
        return find(kind, name).get("status");
    }

    private GenericKubernetesResource find(String kind, String name) {
        return lab.cluster().list(kind).stream()
                .filter(object -> object.getMetadata().getName().equals(name))
                .findAny()
                .orElseThrow(() -> new AssertionError("there is no " + kind + " " + name));
    }
}
