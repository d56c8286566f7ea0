package dev.foghorn.lab;

import dev.foghorn.lab.cluster.Node;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A test in the three-node lab. It begins with Foghorn running and nothing configured, and need not tidy up. */
@ExtendWith(Scenario.SharedLab.class)
public abstract class Scenario {
    protected static final String EXCLUDE_LABEL = "node.kubernetes.io/exclude-from-external-load-balancers";

    /** Long enough for a change in the API to have reached the wire, had it been going to. */
    protected static final Duration A_WHILE = Duration.ofSeconds(1);

    protected Lab lab;

    /** A label selector for these nodes. */
    protected static String only(Node... nodes) {
        return "{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}"
                .formatted(Stream.of(nodes).map(Node::name).collect(Collectors.joining(", ")));
    }

    /** Boots one lab for all tests, resets it before each, and keeps the evidence of each failure. */
    static final class SharedLab implements BeforeEachCallback, AfterTestExecutionCallback {
        @Override
        public void beforeEach(ExtensionContext test) {
            Lab lab = test.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(Lab.class, _ -> new Lab(3), Lab.class);
            scenario(test).lab = lab;
            try {
                lab.reset();
            } catch (AssertionError | RuntimeException e) {
                keepEvidence(test, e);
                throw e;
            }
        }

        @Override
        public void afterTestExecution(ExtensionContext test) {
            test.getExecutionException().ifPresent(failure -> keepEvidence(test, failure));
        }

        private static void keepEvidence(ExtensionContext test, Throwable failure) {
            Lab lab = scenario(test).lab;
            String name = test.getRequiredTestMethod().getName();
            String note = "The logs of %s are in %s".formatted(name, lab.keepEvidence(name));
            failure.addSuppressed(new AssertionError(note));
            System.err.println(note);
            // Whatever state Foghorn is in, the next test must not inherit it.
            lab.controller().kill();
        }

        private static Scenario scenario(ExtensionContext test) {
            return (Scenario) test.getRequiredTestInstance();
        }
    }
}
