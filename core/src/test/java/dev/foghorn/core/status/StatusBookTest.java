package dev.foghorn.core.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.cluster.ObjectRef;
import dev.foghorn.core.cluster.ServiceKey;
import dev.foghorn.core.election.Attendance;
import dev.foghorn.core.election.PlanChange;
import dev.foghorn.core.status.Stance.Passive;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatusBookTest {
    private static final ServiceKey WEB = new ServiceKey("default", "web");
    private static final ObjectRef NODE = new ObjectRef("v1", "Node", "", "n1", "uid-n1");
    private static final Stance KEEP = new Stance.Keep(NODE, List.of(), true);

    private final StatusBook book = new StatusBook("n1");

    @BeforeEach
    void n2IsAliveAndN3IsDead() {
        book.attend(new Attendance("n1", true, Set.of("n2"), Set.of()));
    }

    @Test
    void aTakeoverReplacesTheObjectAndTheLaggingWatchCausesNoFurtherWrite() {
        StatusObject old = filled("old", 1, "n3");
        appears(old);
        book.set(WEB, KEEP);

        assertThat(next()).contains(new Step.Delete(old));
        book.replySaysGone(old);
        assertThat(next()).contains(new Step.Create(NODE));
        book.replyShows(empty("new", 9));
        assertThat(next()).contains(new Step.Fill(empty("new", 9), List.of()));
        book.replyShows(filled("new", 10, "n1"));
        assertThat(next()).isEmpty();

        book.watched(Optional.of(old), Optional.empty());
        assertThat(book.due(0)).isEmpty();
        appears(empty("new", 9));
        assertThat(book.due(0)).isEmpty();
        book.watched(Optional.of(empty("new", 9)), Optional.of(filled("new", 10, "n1")));
        assertThat(book.due(Duration.ofHours(1).toNanos())).isEmpty();
    }

    @Test // MetalLB #3063: an object deleted between a read and a write was retried for ever.
    void anObjectThatIsDeletedBeforeItsReplyArrivesIsMadeAgainInTheSamePass() {
        book.set(WEB, KEEP);
        assertThat(next()).contains(new Step.Create(NODE));

        appears(empty("first", 1));
        book.watched(Optional.of(empty("first", 1)), Optional.empty());
        book.replyShows(empty("first", 1));

        assertThat(next()).contains(new Step.Create(NODE));
    }

    @Test
    void anObjectThatAPodOwnsIsReplacedNotAdopted() {
        var inherited = new StatusObject("l2-x", "x", "1", WEB, "n1", "uid-of-a-pod", Optional.of(List.of()));
        appears(inherited);
        book.set(WEB, KEEP);

        assertThat(next()).contains(new Step.Delete(inherited));
    }

    @Test
    void aRivalsObjectIsLeftAloneForAWhileOnceOursHasStood() {
        StatusObject own = filled("own", 1, "n1");
        appears(own);
        book.set(WEB, KEEP);
        assertThat(book.due(0)).isEmpty();

        book.watched(Optional.of(own), Optional.of(filled("rival", 5, "n2")));

        assertThat(book.due(0)).isEmpty();
        assertThat(book.due(book.deadline().orElseThrow())).containsExactly(WEB);
    }

    @Test
    void theCaretakerSweepsUpOnlyAfterNodesThatAreNotRunning() {
        appears(filled("live", 1, "n2"));
        assertThat(book.due(0)).isEmpty();

        book.attend(new Attendance("n1", true, Set.of("n0"), Set.of()));
        assertThat(book.due(0)).as("n0 is the caretaker").isEmpty();

        book.attend(new Attendance("n1", false, Set.of(), Set.of()));
        assertThat(book.due(0)).as("we may be the ones cut off").isEmpty();

        book.attend(new Attendance("n1", true, Set.of(), Set.of()));
        assertThat(next()).contains(new Step.Delete(filled("live", 1, "n2")));
    }

    @Test
    void anEditThatLeavesTheGroupAsItWasDoesNotCallOffASweep() {
        appears(filled("dangling", 1, "n3"));
        book.set(WEB, Passive.CLEAR);

        book.planned(new PlanChange(List.of(), List.of(), Set.of(WEB)), _ -> true);

        assertThat(book.due(0)).containsExactly(WEB);
    }

    private Optional<Step> next() {
        return book.next(WEB, 0);
    }

    private void appears(StatusObject object) {
        book.watched(Optional.empty(), Optional.of(object));
    }

    private static StatusObject empty(String uid, int version) {
        return new StatusObject("l2-web", uid, Integer.toString(version), WEB, "n1", "uid-n1", Optional.empty());
    }

    private static StatusObject filled(String uid, int version, String node) {
        return new StatusObject(
                "l2-web", uid, Integer.toString(version), WEB, node, "uid-" + node, Optional.of(List.of()));
    }
}
