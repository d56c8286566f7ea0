package dev.foghorn.core.status;

import dev.foghorn.core.cluster.ServiceKey;
import java.util.List;
import java.util.Optional;

/**
 * One node's word that it announces one Service.
 *
 * @param owner the UID of its one owner; empty if it has none, or several
 * @param details its interfaces or peers; absent until the second write has given it a status
 */
public record StatusObject(
        String name,
        String uid,
        String version,
        ServiceKey service,
        String node,
        String owner,
        Optional<List<String>> details) {}
