package dev.foghorn.lab.layer2;

import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.lab.Scenario;
import dev.foghorn.lab.cluster.NewService;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Link;
import dev.foghorn.lab.probe.Claim;
import dev.foghorn.lab.probe.Client;
import dev.foghorn.lab.probe.Question;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/**
 * A scenario about one dual-stack Service whose addresses are known beforehand. So is the order that the hash gives
 * the nodes, which lets a test ask for a node that would not have won anyway.
 */
abstract class Layer2Scenario extends Scenario {
    static final IpAddress V4 = IpAddress.of("10.1.1.7");
    static final IpAddress V6 = IpAddress.of("2001:db8:1::1:7");
    static final List<IpAddress> BOTH = List.of(V4, V6);

    Node first;
    Node second;
    Node third;

    @BeforeEach
    void rankTheNodes() {
        List<Node> ranking = lab.ranking(V4);
        first = ranking.get(0);
        second = ranking.get(1);
        third = ranking.get(2);
    }

    NewService web() {
        return atOurAddresses("web");
    }

    NewService atOurAddresses(String name) {
        return lab.service(name).dualStack().requesting(V4 + "," + V6);
    }

    /** The node alone answers for each address, real traffic enters by it, and the one status names it. */
    void assertServedBy(Node node, Service service) {
        eventually(() -> assertThat(service.reportedNodes()).containsExactly(node.name()));
        for (IpAddress address : service.addresses()) {
            assertAnswers(lab.observer(), address, node.mac());
            eventually(() -> assertThat(lab.client().fetch(address).node()).isEqualTo(node.name()));
        }
    }

    void assertStaysWith(Node node, Service service) {
        throughout(A_WHILE, () -> assertThat(service.reportedNodes()).containsExactly(node.name()));
        assertServedBy(node, service);
    }

    /** The Service keeps its addresses, but nobody answers for them, and no status says otherwise. */
    void assertNotAnnounced(Service service) {
        assertNobodyAnswers(lab.observer(), service.addresses());
        eventually(() -> assertThat(service.statuses()).isEmpty());
    }

    static void assertNobodyAnswers(Client asker, List<IpAddress> addresses) {
        eventually(() -> assertThat(addresses)
                .allSatisfy(address -> assertThat(asker.whoHas(address)).isEmpty()));
    }

    static void assertAnswers(Client asker, IpAddress address, Mac mac) {
        eventually(() -> assertThat(asker.whoHas(address))
                .as("the answers for %s that %s hears", address, asker)
                .containsExactly(mac));
    }

    /** Asks once for each address, and gets one answer, which gives one of these MACs. */
    static void assertOneAnswerNow(Client asker, Mac... allowed) {
        assertThat(BOTH)
                .allSatisfy(address -> assertThat(asker.askPatiently(Question.whoHas(address)))
                        .extracting(Claim::mac)
                        .singleElement()
                        .isIn(List.of(allowed)));
    }

    /** The link alone answers the asker, for both addresses. */
    static void assertAnsweredOn(Link link, Client asker) {
        BOTH.forEach(address -> assertAnswers(asker, address, link.mac()));
    }
}
