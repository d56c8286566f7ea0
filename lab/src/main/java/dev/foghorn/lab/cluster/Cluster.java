package dev.foghorn.lab.cluster;

import static java.util.stream.Collectors.joining;

import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.TextFiles;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.CustomResourceDefinitionContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Kubernetes API, as an administrator uses it. */
public final class Cluster {
    /** Foghorn's own namespace. Services go in {@code default}. */
    public static final String NAMESPACE = "metallb-system";

    private static final Pattern DOCUMENT_BREAK = Pattern.compile("(?m)^---\\s*$");

    private final KubernetesClient api;
    private final List<CustomResourceDefinition> definitions;
    private final List<HasMetadata> applied = Collections.synchronizedList(new ArrayList<>());

    /** Installs the project's CRDs. */
    public Cluster(ControlPlane controlPlane) {
        api = controlPlane.admin();
        apply("apiVersion: v1\nkind: Namespace\nmetadata: {name: %s}".formatted(NAMESPACE));
        TextFiles.in(Sandbox.project().resolve("deploy/crds")).forEach(file -> apply(TextFiles.read(file)));
        applied.clear();
        definitions = Await.value(
                "the CRDs are established",
                () -> Optional.of(api.apiextensions()
                                .v1()
                                .customResourceDefinitions()
                                .list()
                                .getItems())
                        .filter(all -> all.stream().allMatch(Cluster::isEstablished)));
    }

    /** The client itself, for whatever has no word of its own here. */
    public KubernetesClient api() {
        return api;
    }

    /** Like {@code kubectl apply --server-side -n metallb-system}. */
    public void apply(String yaml) {
        DOCUMENT_BREAK
                .splitAsStream(yaml)
                .filter(document -> !document.lines().allMatch(line -> line.isBlank() || line.startsWith("#")))
                .forEach(document ->
                        apply(api.getKubernetesSerialization().unmarshal(document, GenericKubernetesResource.class)));
    }

    public void apply(HasMetadata object) {
        String namespace = object.getMetadata().getNamespace();
        applied.add(api.resource(object)
                .inNamespace(namespace == null ? NAMESPACE : namespace)
                .forceConflicts()
                .serverSideApply());
    }

    /** The objects of one of the project's kinds, such as {@code ConfigurationState}. */
    public List<GenericKubernetesResource> list(String kind) {
        CustomResourceDefinition definition = definitions.stream()
                .filter(candidate -> kindOf(candidate).equals(kind))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("deploy/crds does not define " + kind));
        return api.genericKubernetesResources(CustomResourceDefinitionContext.fromCrd(definition))
                .inAnyNamespace()
                .list()
                .getItems();
    }

    public void delete(String kind, String name) {
        list(kind).stream()
                .filter(object -> object.getMetadata().getName().equals(name))
                .findFirst()
                .ifPresentOrElse(this::delete, () -> {
                    throw new IllegalArgumentException("there is no %s %s".formatted(kind, name));
                });
    }

    public List<L2Status> l2Statuses() {
        return list(L2Status.KIND).stream().map(L2Status::of).toList();
    }

    /** Every write that Foghorn has sent since the test began, Lease renewals aside. */
    public List<AuditLog.Write> writes() {
        return AuditLog.writes();
    }

    /** Deletes what was applied, and the Events about it. */
    public void deleteApplied() {
        applied.reversed().forEach(this::delete);
        applied.clear();
        Stream.of("default", NAMESPACE)
                .forEach(namespace -> api.v1().events().inNamespace(namespace).delete());
    }

    /** Deletes what Foghorn has written too, as if it had never run. */
    public void deleteLeftovers() {
        customObjects().forEach(this::delete);
        api.leases().inNamespace(NAMESPACE).delete();
    }

    /** Everything that bears on a failure, as YAML. */
    public String dump() {
        return Stream.of(
                        customObjects(),
                        api.services().inAnyNamespace().list().getItems(),
                        api.nodes().list().getItems(),
                        api.v1().events().inAnyNamespace().list().getItems())
                .<HasMetadata>flatMap(List::stream)
                .map(object -> {
                    object.getMetadata().setManagedFields(List.of());
                    return api.getKubernetesSerialization().asYaml(object);
                })
                .collect(joining());
    }

    /** Deletes an object and, as the garbage collector would, those that it owns. */
    void deleteWithDependents(HasMetadata owner) {
        delete(owner);
        customObjects().stream()
                .filter(object -> object.hasOwnerReferenceFor(owner))
                .forEach(this::delete);
    }

    private void delete(HasMetadata object) {
        api.resource(object).withGracePeriod(0).delete();
    }

    private List<GenericKubernetesResource> customObjects() {
        return definitions.stream()
                .flatMap(definition -> list(kindOf(definition)).stream())
                .toList();
    }

    private static String kindOf(CustomResourceDefinition definition) {
        return definition.getSpec().getNames().getKind();
    }

    private static boolean isEstablished(CustomResourceDefinition definition) {
        return definition.getStatus().getConditions().stream()
                .anyMatch(condition -> condition.getType().equals("Established")
                        && condition.getStatus().equals("True"));
    }
}
