package dev.foghorn.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.EndpointSlice;
import dev.foghorn.core.cluster.EndpointSlice.Endpoints;
import dev.foghorn.core.cluster.Service;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ClusterQueriesTest {
    @Test
    void aServiceKeepsOnlyWhatBearsOnItsAddress() {
        Service service = reduce(ClusterQueries.services(), """
                {"metadata": {"namespace": "default", "name": "web", "creationTimestamp": "2026-01-02T03:04:05Z",
                              "annotations": {"metallb.io/allow-shared-ip": "k", "example.com/notes": "long"}},
                 "spec": {"type": "LoadBalancer", "clusterIPs": ["fd00::1", "10.96.0.1"], "ipFamilyPolicy": "PreferDualStack",
                          "externalTrafficPolicy": "Local", "selector": {"app": "web"}, "ports": [{"port": 53, "protocol": "UDP"}]},
                 "status": {"loadBalancer": {"ingress": [{"ip": "2001:db8::1"}, {"hostname": "web"}, {"ip": "192.0.2.1"}]}}}
                """).orElseThrow();

        assertThat(service.annotations()).containsOnlyKeys("metallb.io/allow-shared-ip");
        assertThat(service.ingress()).map(IpAddress::toString).containsExactly("2001:db8::1", "192.0.2.1");
        assertThat(service.spec())
                .isEqualTo(new Service.Spec(
                        true,
                        "",
                        "",
                        List.of(Family.IPV6, Family.IPV4),
                        Service.FamilyPolicy.PREFER_DUAL_STACK,
                        Service.TrafficPolicy.LOCAL,
                        Map.of("app", "web"),
                        List.of(new Service.Port("UDP", 53))));
    }

    @Test
    void aClusterIpServiceIsOfNoInterest() {
        assertThat(reduce(ClusterQueries.services(), "{\"spec\": {\"type\": \"ClusterIP\"}}"))
                .isEmpty();
    }

    @Test
    void aHeartbeatDoesNotChangeANode() {
        String node = """
                {"metadata": {"name": "n1", "resourceVersion": "%1$d", "annotations": {"example.com/beat": "%1$d"}},
                 "status": {"conditions": [{"type": "Ready", "status": "%2$s", "lastHeartbeatTime": "2026-01-02T03:04:0%1$dZ"}]}}
                """;

        assertThat(reduce(ClusterQueries.nodes(), node.formatted(1, "True")))
                .isEqualTo(reduce(ClusterQueries.nodes(), node.formatted(2, "True")))
                .isNotEqualTo(reduce(ClusterQueries.nodes(), node.formatted(2, "Unknown")));
    }

    @Test
    void endpointsAreCountedByNodeAndStateAndUnsetMeansReady() {
        EndpointSlice slice = reduce(ClusterQueries.endpointSlices(), """
                {"metadata": {"namespace": "default", "name": "web-x", "labels": {"kubernetes.io/service-name": "web"}},
                 "addressType": "IPv6",
                 "endpoints": [{"nodeName": "n1"}, {"nodeName": "n1", "conditions": {"ready": true}},
                               {"nodeName": "n2", "conditions": {"ready": false, "serving": true, "terminating": true}},
                               {"conditions": {"ready": false}}]}
                """).orElseThrow();

        assertThat(slice.service()).hasToString("default/web");
        assertThat(slice.family()).contains(Family.IPV6);
        assertThat(slice.endpoints())
                .containsExactlyInAnyOrder(
                        new Endpoints("n1", true, true, false, 2),
                        new Endpoints("n2", false, true, true, 1),
                        new Endpoints("", false, false, false, 1));
    }

    private static <T> Optional<T> reduce(Query<T> query, String json) {
        return query.reduce().apply(Json.parse(json));
    }
}
