package dev.foghorn.protocol.simulation;

import static dev.foghorn.protocol.time.Nanos.LONG_AGO;
import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.status.StatusObject;
import dev.foghorn.protocol.simulation.Lan.Traffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Judges a run from outside, by what clients and the API would see. It shares no logic with the speakers. */
final class Referee {
    static final long ONE_HOLDER_WITHIN = seconds(5);
    static final long STATUSES_TRUE_WITHIN = seconds(35);

    private static final long LOOK_EVERY = millis(100);

    /** A stray announcement that the holder corrects at once is not a move. */
    private static final int LOOKS_TO_SETTLE = 4;

    /** The longest that a cause may take to have its effect: a stand-in's 5 s, and the asking after it. */
    static final long AFTERMATH = seconds(7);

    private static final long RECOVERY = seconds(3);

    final List<String> needlessMoves = new ArrayList<>();

    private final Simulation world;
    private final Map<Host, Long> excusedUntil = new HashMap<>();

    private final Map<IpAddress, Host> settled = new HashMap<>();
    private final Map<IpAddress, Integer> looksAstray = new HashMap<>();
    private final Set<IpAddress> edited = new TreeSet<>();

    /** Those that could not hear the holder when it took the address. They may have taken it too, and then one must go. */
    private final Map<IpAddress, List<Host>> rivals = new HashMap<>();

    private long lossyUntil = LONG_AGO;
    private long partitionedUntil = LONG_AGO;
    private long anyMoveExcusedUntil = LONG_AGO;

    Referee(Simulation world) {
        this.world = world;
    }

    /** The host gives cause to move its addresses, for this long. */
    void excuse(Host host, long duration) {
        excusedUntil.merge(host, world.time.now() + duration + AFTERMATH, Math::max);
    }

    /**
     * Some node cannot probe some other. A holder then keeps its addresses by defending them on the LAN, which it cannot
     * do while its speaker is stalled as well. Nor can anyone tell who was cut off with no gateway and no API server to ask. At any other time, neither is a cause.
     */
    void partitioned(long duration) {
        partitionedUntil = Math.max(partitionedUntil, world.time.now() + duration + RECOVERY);
    }

    /** A cut that heals before the two sides have learnt how well connected they are may be settled either way. */
    void tooBriefToJudge(long duration) {
        if (duration < millis(300)) {
            anyMoveExcusedUntil = Math.max(anyMoveExcusedUntil, world.time.now() + seconds(2));
        }
    }

    void planChanges(long duration) {
        anyMoveExcusedUntil = Math.max(anyMoveExcusedUntil, world.time.now() + duration + AFTERMATH);
    }

    /** The edit bears on every address that must stay with this one. */
    void planChangesFor(IpAddress address) {
        world.api.services.objects.values().stream()
                .map(Service::ingress)
                .filter(all -> all.contains(address))
                .forEach(edited::addAll);
    }

    /** From now on, notes each time that clients are moved off a holder that gave no cause. */
    void watchForNeedlessMoves() {
        long now = world.time.now();
        lossyUntil = world.lan.loss > 0 ? now + seconds(1) : lossyUntil;
        for (Host host : world.hosts) {
            boolean silent = host.speaker == null || host.speaker.isPaused() || !host.speaker.layer2.isReady();
            boolean noWitness = !world.api.up && !world.hasGateway;
            if ((silent || noWitness) && now <= partitionedUntil) {
                excuse(host, 0);
            }
        }
        for (IpAddress address : addresses()) {
            Host used = world.clientsUse(address);
            Host before = settled.get(address);
            if (used == before) {
                looksAstray.remove(address);
            } else if (looksAstray.merge(address, 1, Integer::sum) >= LOOKS_TO_SETTLE) {
                // A deaf node's one announcement misleads clients for good if the holder happens to miss it.
                boolean unheard = now <= lossyUntil && !world.lan.connects(Lan.OUTSIDE, used.name, Traffic.FRAME);
                if (before != null
                        && !unheard
                        && !hadCause(address, before, now)
                        && !rivals.get(address).contains(used)) {
                    needlessMoves.add("%s left %s for %s at %.1f s".formatted(address, before, used, now / 1e9));
                }
                settled.put(address, used);
                rivals.put(
                        address,
                        world.hosts.stream()
                                .filter(other -> hearOnlyOnTheLan(used, other))
                                .toList());
                looksAstray.remove(address);
            }
        }
        world.time.after(LOOK_EVERY, this::watchForNeedlessMoves);
    }

    private boolean hearOnlyOnTheLan(Host one, Host other) {
        return world.lan.connectsBothWays(one.name, other.name, Traffic.FRAME)
                && !world.lan.connectsBothWays(one.name, other.name, Traffic.BEAT);
    }

    private boolean hadCause(IpAddress address, Host holder, long now) {
        return now <= excusedUntil.getOrDefault(holder, LONG_AGO)
                || now <= anyMoveExcusedUntil
                || edited.contains(address);
    }

    void assertOneHolderEach() {
        for (IpAddress address : addresses()) {
            List<Host> answers = world.answers(address);
            if (world.api.services.objects.values().stream()
                    .noneMatch(service -> service.ingress().contains(address) && isServable(service))) {
                assertThat(answers)
                        .as("one holder: nobody should answer for %s", address)
                        .isEmpty();
                continue;
            }
            assertThat(answers).as("one holder: the answers for %s", address).hasSize(1);
            Host holder = answers.getFirst();
            assertThat(holder.speaker.listensFor.contains(address))
                    .as("one holder: %s is in the group of %s", holder, address)
                    .isEqualTo(address.family() == Family.IPV6);
        }
    }

    void assertClientsFollow() {
        addresses()
                .forEach(address -> world.answers(address)
                        .forEach(holder -> assertThat(world.clientsUse(address))
                                .as("one holder: where clients send %s", address)
                                .isEqualTo(holder)));
    }

    void assertStatusesTrue() {
        var wanted = new TreeMap<String, String>();
        world.api.services.objects.values().stream().filter(this::isServable).forEach(service -> {
            assertThat(service.ingress().stream()
                            .flatMap(address -> world.answers(address).stream())
                            .distinct())
                    .as("one holder: of %s", service.key())
                    .hasSize(1);
            wanted.put(
                    service.key().name(),
                    world.answers(service.ingress().getFirst()).getFirst().name);
        });
        var actual = new TreeMap<String, String>();
        for (StatusObject status : world.api.statuses.objects.values()) {
            actual.put(
                    status.service().name(),
                    status.details().equals(Optional.of(List.of())) ? status.node() : "unfinished");
        }
        assertThat(actual).as("true statuses").isEqualTo(wanted);
    }

    private boolean isServable(Service service) {
        return world.api.slices.objects.values().stream()
                .anyMatch(slice -> slice.service().equals(service.key())
                        && !slice.endpoints().isEmpty());
    }

    /** Those of deleted Services too, if they were ever announced. */
    private Set<IpAddress> addresses() {
        var addresses = new TreeSet<>(settled.keySet());
        world.api.services.objects.values().forEach(service -> addresses.addAll(service.ingress()));
        return addresses;
    }
}
