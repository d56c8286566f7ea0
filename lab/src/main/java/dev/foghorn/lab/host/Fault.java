package dev.foghorn.lab.host;

import java.util.concurrent.atomic.AtomicInteger;

/** A firewall rule that drops something, until it is healed. */
public final class Fault {
    private static final AtomicInteger SERIAL = new AtomicInteger();

    private final Host host;
    private final String table;

    Fault(Host host, String family, String hook, String match) {
        this.host = host;
        this.table = "table %s fault%d".formatted(family, SERIAL.incrementAndGet());
        nft("%s { chain faulty { type filter hook %s priority 0; %s drop; }; }".formatted(table, hook, match));
        host.repairs().add(this::heal);
    }

    public void heal() {
        // Adding first makes this safe to repeat.
        nft("add %1$s; delete %1$s".formatted(table));
    }

    private void nft(String commands) {
        host.run("nft -f - <<'END'\n%s\nEND".formatted(commands));
    }
}
