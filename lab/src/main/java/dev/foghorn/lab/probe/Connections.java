package dev.foghorn.lab.probe;

import java.util.ArrayList;
import java.util.List;

/** Long-lived TCP connections. Only the node that saw one open can forward it, so a move breaks them. */
public final class Connections implements AutoCloseable {
    private final int opened;
    private final List<Connection> working;

    Connections(List<Connection> connections) {
        opened = connections.size();
        working = new ArrayList<>(connections);
    }

    /** Sends a request on each, and returns how many have failed, now or earlier. */
    public int broken() {
        List<Connection> failed =
                working.stream().filter(connection -> !connection.works()).toList();
        failed.forEach(Connection::close);
        working.removeAll(failed);
        return opened - working.size();
    }

    @Override
    public void close() {
        working.forEach(Connection::close);
    }
}
