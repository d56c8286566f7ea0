package dev.foghorn.kube;

import static java.util.stream.Collectors.joining;

import dev.foghorn.core.config.Problem;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps one process's ConfigurationState object true. It is restored if deleted, and written only when it differs. */
public final class ConfigurationState implements AutoCloseable {
    private static final int LONGEST_SUMMARY = 16_384;

    /** Whose object it is. */
    public record Subject(String name, Map<String, String> labels, String conditionType) {
        public static Subject controller() {
            return new Subject("controller", Map.of("metallb.io/component-type", "controller"), "poolReconcilerValid");
        }

        public static Subject speaker(String node) {
            return new Subject(
                    "speaker-" + node,
                    Map.of("metallb.io/component-type", "speaker", "metallb.io/node-name", Resource.labelValue(node)),
                    "configReconcilerValid");
        }
    }

    private final ApiServer api;
    private final WriteQueue writes;
    private final String namespace;
    private final Optional<String> podName;
    private final Subject subject;
    private final Watch<Json> watch;
    private volatile Optional<List<Problem>> problems = Optional.empty();

    /** The object is adopted only once, or two Pods that overlap in a rollout would take it in turns for ever. */
    private volatile boolean adopted;

    /** Starts keeping the object. It is owned by the named Pod, if there is one. */
    public ConfigurationState(
            ApiServer api, WriteQueue writes, String namespace, Optional<String> podName, Subject subject) {
        this.api = api;
        this.writes = writes;
        this.namespace = namespace;
        this.podName = podName;
        this.subject = subject;
        Query<Json> own = Query.of(Resource.CONFIGURATION_STATES, object -> object)
                .in(namespace)
                .named(subject.name());
        this.watch = Watch.start(api, own, _ -> schedule());
    }

    /** Sets what is wrong with the configuration. Errors make it Invalid; warnings show in the condition's message. */
    public void report(List<Problem> found) {
        problems = Optional.of(found);
        schedule();
    }

    @Override
    public void close() {
        watch.close();
    }

    private void schedule() {
        writes.submit(WriteQueue.Priority.STATUS_OBJECT, "ConfigurationState " + subject.name(), this::reconcile);
    }

    private void reconcile() throws ApiException {
        String path = Resource.CONFIGURATION_STATES.path(namespace, subject.name());
        Optional<Json> found = api.find(path);
        Json object;
        if (found.isEmpty()) {
            object = api.create(
                    Resource.CONFIGURATION_STATES.path(namespace), Resource.CONFIGURATION_STATES.newObject(metadata()));
        } else {
            object = found.get();
            if (!adopted) {
                Map<String, Object> metadata = metadata();
                if (!shows(object.metadata(), metadata)) {
                    api.patch(path, Map.of("metadata", metadata));
                }
            }
        }
        adopted = true;
        Json status = object.get("status");
        Optional<Map<String, Object>> wanted = problems.map(known -> status(known, status))
                .or(() -> status.isPresent() ? Optional.empty() : Optional.of(Map.of("result", "Unknown")));
        if (wanted.isPresent() && !shows(status, wanted.get())) {
            api.patch(path + "/status", Map.of("status", wanted.get()));
        }
    }

    private static boolean shows(Json actual, Map<String, Object> wanted) {
        return wanted.entrySet().stream()
                .allMatch(field -> actual.get(field.getKey()).equals(Json.of(field.getValue())));
    }

    private Map<String, Object> metadata() throws ApiException {
        var metadata = new HashMap<String, Object>(Map.of("name", subject.name(), "labels", subject.labels()));
        if (podName.isPresent()) {
            api.find(Resource.PODS.path(namespace, podName.get()))
                    .map(pod -> List.of(Resource.ownerReference(Resource.PODS.refTo(pod))))
                    .ifPresent(owners -> metadata.put("ownerReferences", owners));
        }
        return metadata;
    }

    private Map<String, Object> status(List<Problem> known, Json present) {
        List<Problem> errors = known.stream().filter(Problem::isError).toList();
        boolean valid = errors.isEmpty();
        String truth = valid ? "True" : "False";
        String since = present.list("conditions").stream()
                .filter(condition -> condition.text("type").equals(subject.conditionType())
                        && condition.text("status").equals(truth))
                .map(condition -> condition.text("lastTransitionTime"))
                .findFirst()
                .orElseGet(() -> Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        Map<String, String> condition = Map.of(
                "type",
                subject.conditionType(),
                "status",
                truth,
                "reason",
                valid ? "Reconciled" : "ConfigurationError",
                "message",
                summary(valid ? known : errors.subList(0, 1)),
                "lastTransitionTime",
                since);
        return Map.of(
                "result",
                valid ? "Valid" : "Invalid",
                "errorSummary",
                summary(errors),
                "conditions",
                List.of(condition));
    }

    private static String summary(List<Problem> problems) {
        String all = problems.stream().map(Problem::message).collect(joining("\n"));
        return all.length() <= LONGEST_SUMMARY ? all : all.substring(0, all.lastIndexOf(' ', LONGEST_SUMMARY)) + " ...";
    }
}
