package dev.foghorn.lab.layer2;

import dev.foghorn.core.address.Mac;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.Deadline;
import dev.foghorn.lab.support.Unchecked;
import dev.foghorn.linux.PacketSocket;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Answers some hosts' questions about the Service's address in a dead host's name, as a fabric with a stale cache does. */
final class ArpForTheDead implements AutoCloseable {
    private static final int OPERATION = 20;
    private static final int SENDER = 22;
    private static final int TARGET_IP = 38;
    private static final int STATION_BYTES = 10;

    private final PacketSocket socket;
    private final Mac dead;
    private final List<Mac> askers;
    private final AtomicInteger answers = new AtomicInteger();
    private final Thread thread = Thread.ofPlatform().daemon().unstarted(this::run);
    private volatile boolean closed;

    ArpForTheDead(Host fabric, Mac dead, List<Mac> askers) {
        socket = fabric.open(
                () -> PacketSocket.arp(NetworkInterface.getByName("eth0").getIndex()));
        this.dead = dead;
        this.askers = askers;
    }

    void start() {
        thread.start();
    }

    int answers() {
        return answers.get();
    }

    private void run() {
        ByteBuffer request = ByteBuffer.allocateDirect(1514);
        ByteBuffer reply = ByteBuffer.allocateDirect(1514);
        for (var end = Deadline.after(Duration.ofMinutes(2));
                !closed && !end.hasPassed();
                Await.sleep(Duration.ofMillis(1))) {
            while (socket.receive(request)) {
                Mac asker = Mac.read(request.position(SENDER));
                int wanted = request.getInt(TARGET_IP);
                boolean isQuestion = request.getShort(OPERATION) == 1 && request.getInt(SENDER + Mac.BYTES) != wanted;
                if (isQuestion && askers.contains(asker) && wanted == (int) Layer2Scenario.V4.low()) {
                    dead.writeTo(asker.writeTo(reply.clear()))
                            .put(request.slice(12, 8))
                            .putShort((short) 2);
                    dead.writeTo(reply).putInt(wanted).put(request.slice(SENDER, STATION_BYTES));
                    answers.addAndGet(socket.send(reply.flip()) ? 1 : 0);
                }
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        Unchecked.run(thread::join);
        socket.close();
    }
}
