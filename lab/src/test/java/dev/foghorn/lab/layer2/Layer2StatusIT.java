package dev.foghorn.lab.layer2;

import static dev.foghorn.lab.support.Await.eventually;
import static dev.foghorn.lab.support.Await.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.foghorn.lab.cluster.AuditLog.Write;
import dev.foghorn.lab.cluster.L2Status;
import dev.foghorn.lab.cluster.Node;
import dev.foghorn.lab.cluster.Service;
import dev.foghorn.lab.host.Daemon;
import dev.foghorn.lab.support.Await;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** ServiceL2Status tells the truth, and costs the API server nothing while the truth stays the same. */
class Layer2StatusIT extends Layer2Scenario {
    private static final Duration REST = Duration.ofSeconds(6);

    @Test
    void everyServiceHasOneStatusWhichItsHoldersNodeOwns() {
        lab.layer2();
        List<Service> services = List.of(
                web().expose(),
                lab.service("wiki").expose(),
                lab.service("shop").expose());

        for (Service service : services) {
            assertOneStatus(service, lab.holder(service.address()));
        }
        assertThat(lab.cluster().l2Statuses()).hasSameSizeAs(services);
    }

    @Test
    void aNewHolderGetsANewStatusBecauseTheNodeFieldIsImmutable() {
        lab.layer2();
        Service web = web().expose();
        L2Status before = assertOneStatus(web, first);

        first.label(EXCLUDE_LABEL, "");

        L2Status after = assertOneStatus(web, second);
        assertThat(after.metadata().getUid()).isNotEqualTo(before.metadata().getUid());
        assertThat(lab.cluster().writes())
                .extracting(Write::status)
                .isNotEmpty()
                .doesNotContain(422);
    }

    @Test
    void aStatusOutlivesItsSpeakersPod() {
        lab.layer2();
        Service web = web().expose();
        L2Status before = assertOneStatus(web, first);

        first.speaker().replace();

        assertStaysWith(first, web);
        assertThat(assertOneStatus(web, first).metadata().getUid())
                .isEqualTo(before.metadata().getUid());
    }

    @Test
    void aPowerCutLeavesNoStatusDanglingEvenForTheOnlyCandidate() {
        lab.lanPool();
        lab.advertise("lan", "nodeSelectors: [%s]".formatted(only(second)));
        Service web = web().expose();
        assertOneStatus(web, second);

        second.powerOff();
        assertNotAnnounced(web);

        second.powerOn();
        assertServedBy(second, web);
    }

    @Test
    void aStatusThatIsDeletedAgainAndAgainComesBackWithNoError() {
        lab.layer2();
        Service web = web().expose();
        assertOneStatus(web, first);

        // Deleting on sight catches some between their creation and the write of their status.
        for (int round = 0; round < 10; round++) {
            eventually(() -> assertThat(web.statuses()).hasSize(1));
            web.statuses().forEach(status -> lab.cluster().delete(L2Status.KIND, status.name()));
        }

        assertOneStatus(web, first);
        assertThat(first.speaker().log()).noneMatch(line -> line.matches("(?i).*\"level\":\\s*\"(warn|error).*"));
    }

    @Test // MetalLB #3063: after a failover, status writes failed and were retried for ever.
    void afterAFailoverAndADeletedStatusNothingIsWrittenOrLogged() {
        lab.layer2();
        Service web = web().expose();
        assertOneStatus(web, first);
        first.powerOff();
        lab.cluster().delete(L2Status.KIND, assertOneStatus(web, second).name());
        assertOneStatus(web, second);
        first.powerOn();
        assertServedBy(second, web);

        Await.until("Foghorn comes to rest", () -> {
            Activity before = activity();
            Await.sleep(A_WHILE.multipliedBy(2));
            return activity().equals(before);
        });
        Activity atRest = activity();
        assertThat(atRest.writes()).isNotEmpty();
        throughout(REST, () -> assertThat(activity()).isEqualTo(atRest));
    }

    private record Activity(List<Write> writes, List<List<String>> logs) {}

    private Activity activity() {
        return new Activity(
                lab.cluster().writes(), lab.foghorn().stream().map(Daemon::log).toList());
    }

    private static L2Status assertOneStatus(Service service, Node holder) {
        eventually(() -> assertThat(service.reportedNodes()).containsExactly(holder.name()));
        L2Status status = service.statuses().getFirst();
        assertThat(status.service()).isEqualTo("default/" + service);
        assertThat(status.interfaces()).isEmpty();
        assertThat(status.name()).startsWith("l2-");
        assertThat(status.metadata().getNamespace()).isEqualTo("metallb-system");
        assertThat(status.metadata().getLabels())
                .containsAllEntriesOf(Map.of(
                        "metallb.io/node", holder.name(),
                        "metallb.io/service-name", service.toString(),
                        "metallb.io/service-namespace", "default"));
        assertThat(status.metadata().getOwnerReferences())
                .extracting(OwnerReference::getKind, OwnerReference::getName, OwnerReference::getUid)
                .containsExactly(tuple("Node", holder.name(), holder.uid()));
        return status;
    }
}
