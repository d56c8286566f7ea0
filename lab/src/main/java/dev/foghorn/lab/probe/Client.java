package dev.foghorn.lab.probe;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.lab.host.Host;
import dev.foghorn.lab.host.Segment;
import dev.foghorn.lab.support.Await;
import dev.foghorn.lab.support.Deadline;
import java.io.IOException;
import java.net.DatagramPacket;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A host outside the cluster, which uses Services and asks who has their addresses. */
public final class Client extends Host {
    private static final int HTTP = 80;

    /** How long a silence must last to count as no answer. */
    private static final Duration SILENCE = Duration.ofMillis(500);

    /** How long after a first answer a second one is waited for. */
    private static final Duration STRAGGLERS = Duration.ofMillis(100);

    public Client(String name, int number, Segment segment) {
        super(name, number, segment);
    }

    /** Tries until the address serves. */
    public Page fetch(IpAddress address) {
        return fetch(address, HTTP);
    }

    public Page fetch(IpAddress address, int port) {
        return Await.value("%s serves on port %d".formatted(address, port), () -> tryFetch(address, port));
    }

    /** One attempt, on a new connection. */
    public Optional<Page> tryFetch(IpAddress address, int port) {
        try (var connection = Connection.open(this, address, port)) {
            return Optional.of(Page.parse(connection.get("/").body()));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Tries until the address answers a datagram. */
    public Page fetchOverUdp(IpAddress address) {
        return Await.value(address + " answers a datagram", () -> {
            try (var socket = open(DatagramChannel::open).socket()) {
                socket.setSoTimeout((int) SILENCE.toMillis());
                socket.send(new DatagramPacket(new byte[1], 1, Connection.socketAddress(address, HTTP)));
                var reply = new DatagramPacket(new byte[Frames.MAX_LENGTH], Frames.MAX_LENGTH);
                socket.receive(reply);
                return Optional.of(Page.parse(new String(reply.getData(), 0, reply.getLength(), ISO_8859_1)));
            } catch (IOException _) {
                return Optional.empty();
            }
        });
    }

    /** Connections that have each served a request, and stay open. */
    public Connections connect(IpAddress address, int count) {
        return new Connections(
                Stream.generate(() -> connect(address)).limit(count).toList());
    }

    /** Starts a steady flow of datagrams, and returns once they are answered. */
    public GapMeter meter(IpAddress address) {
        // A datagram sent before kube-proxy has its rules would pin the flow to nowhere.
        fetch(address);
        return new GapMeter(this, Connection.socketAddress(address, HTTP));
    }

    /** Starts to record what is said about the address. */
    public Listener listenFor(IpAddress address) {
        return new Listener(eth0(), address);
    }

    /** Asks once, below this host's own neighbor cache, and returns every answer. */
    public List<Claim> ask(Question question) {
        return ask(question, SILENCE);
    }

    /** Asks once, for a test that must fail on one lost answer but not on a late one. */
    public List<Claim> askPatiently(Question question) {
        return ask(question, SILENCE.multipliedBy(20));
    }

    private List<Claim> ask(Question question, Duration patience) {
        try (Listener listener = listenFor(question.address())) {
            listener.send(question);
            var deadline = Deadline.after(patience);
            while (listener.answers().isEmpty() && !deadline.hasPassed()) {
                Await.sleep(Duration.ofMillis(2));
            }
            Await.sleep(STRAGGLERS);
            return listener.answers();
        }
    }

    /** The MAC that each answer to a broadcast or multicast question gives. */
    public List<Mac> whoHas(IpAddress address) {
        return ask(Question.whoHas(address)).stream().map(Claim::mac).toList();
    }

    /** The MAC that this host's kernel sends the address's traffic to. */
    public Optional<Mac> cachedMac(IpAddress address) {
        return Stream.of(run("ip neighbor show " + address).split("\\s+"))
                .dropWhile(word -> !word.equals("lladdr"))
                .skip(1)
                .findFirst()
                .map(Mac::of);
    }

    private Connection connect(IpAddress address) {
        return Await.value(address + " accepts a connection", () -> {
            try {
                var connection = Connection.open(this, address, HTTP);
                if (connection.works()) {
                    return Optional.of(connection);
                }
                connection.close();
                return Optional.empty();
            } catch (IOException _) {
                return Optional.empty();
            }
        });
    }
}
