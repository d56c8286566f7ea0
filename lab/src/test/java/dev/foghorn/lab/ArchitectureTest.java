package dev.foghorn.lab;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.AndFullName.Predicates.fullNameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.elements.GivenClassesConjunction;
import org.junit.jupiter.api.Test;

/** Decisions are made in pure code. Sockets, clocks and Kubernetes stay at the edge. */
class ArchitectureTest {
    private static final JavaClasses FOGHORN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.foghorn");

    @Test
    void modulesDependInwards() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("core")
                .definedBy("dev.foghorn.core..")
                .layer("protocol")
                .definedBy("dev.foghorn.protocol..")
                .layer("linux")
                .definedBy("dev.foghorn.linux..")
                .layer("kube")
                .definedBy("dev.foghorn.kube..")
                .layer("app")
                .definedBy("dev.foghorn.app..")
                .layer("lab")
                .definedBy("dev.foghorn.lab..")
                .whereLayer("core")
                .mayNotAccessAnyLayer()
                .whereLayer("protocol")
                .mayOnlyAccessLayers("core")
                .whereLayer("linux")
                .mayOnlyAccessLayers("core")
                .whereLayer("kube")
                .mayOnlyAccessLayers("core")
                .whereLayer("app")
                .mayOnlyAccessLayers("core", "protocol", "linux", "kube")
                .whereLayer("lab")
                .mayOnlyAccessLayers("core", "linux")
                .ensureAllClassesAreContainedInArchitecture()
                .check(FOGHORN);
    }

    @Test
    void pureCodeOpensNoSocketOrFile() {
        noPureClass()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "javax.net..", "java.nio.channels..", "java.nio.file..")
                .check(FOGHORN);
    }

    @Test
    void pureCodeReadsNoClock() {
        noPureClass()
                .should()
                .accessTargetWhere(target(fullNameMatching(
                        "java\\.lang\\.System\\.(nanoTime|currentTimeMillis)\\(.*|java\\.time\\.\\w+\\.now\\(.*")))
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.time\\.(Clock|InstantSource)")
                .check(FOGHORN);
    }

    @Test
    void pureCodeKnowsNoThreads() {
        noPureClass()
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.lang\\.Thread.*|java\\.util\\.Timer|java\\.util\\.concurrent\\.(?!TimeUnit).*")
                .check(FOGHORN);
    }

    @Test
    void pureCodeLogsNothing() {
        noPureClass()
                .should(ACCESS_STANDARD_STREAMS)
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("org\\.slf4j\\..*|java\\.util\\.logging\\..*|java\\.lang\\.System\\$Logger.*")
                .check(FOGHORN);
    }

    @Test
    void onlyLinuxMakesNativeCalls() {
        onlyModuleMayUse("dev.foghorn.linux..", "java.lang.foreign..");
    }

    @Test
    void onlyKubeUsesTheKubernetesClient() {
        onlyModuleMayUse("dev.foghorn.kube..", "io.fabric8..");
    }

    private static GivenClassesConjunction noPureClass() {
        return noClasses().that().resideInAnyPackage("dev.foghorn.core..", "dev.foghorn.protocol..");
    }

    private static void onlyModuleMayUse(String module, String library) {
        noClasses()
                .that()
                .resideOutsideOfPackages(module, "dev.foghorn.lab..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(FOGHORN);
    }
}
