package dev.foghorn.lab.cluster;

import dev.foghorn.lab.host.Sandbox;
import dev.foghorn.lab.support.TextFiles;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The API server's own record of what Foghorn asked it to change. */
public final class AuditLog {
    /** One request, whether or not it succeeded. The subresource is empty for the object itself. */
    public record Write(String user, String verb, String resource, String subresource, String name, int status) {}

    private static final Path FILE = Sandbox.LOGS.resolve("audit.log");
    private static final String POLICY = """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            rules:
            - level: None
              resources: [{group: coordination.k8s.io, resources: [leases]}]
            - level: Metadata
              users: [controller, speaker]
              verbs: [create, update, patch, delete, deletecollection]
            """;

    private AuditLog() {}

    static List<String> apiServerFlags(Path folder) {
        return List.of(
                "--audit-policy-file=" + TextFiles.write(folder.resolve("audit-policy.yaml"), POLICY),
                "--audit-log-path=" + FILE,
                "--audit-log-maxsize=4096");
    }

    static List<Write> writes() {
        return TextFiles.wholeLines(FILE).stream().map(AuditLog::parse).toList();
    }

    private static Write parse(String line) {
        JsonNode event = JsonMapper.shared().readTree(line);
        JsonNode object = event.path("objectRef");
        return new Write(
                event.at("/user/username").asString(),
                event.path("verb").asString(),
                object.path("resource").asString(""),
                object.path("subresource").asString(""),
                object.path("name").asString(""),
                event.at("/responseStatus/code").asInt());
    }
}
