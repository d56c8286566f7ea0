package dev.foghorn.protocol.simulation;

import static dev.foghorn.protocol.time.Nanos.millis;
import static dev.foghorn.protocol.time.Nanos.seconds;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.cluster.Service;
import dev.foghorn.core.cluster.Service.TrafficPolicy;
import dev.foghorn.core.election.Roster;
import dev.foghorn.protocol.simulation.Lan.Traffic;
import java.util.List;
import java.util.random.RandomGenerator;

/** Random faults and edits. Each tells the {@link Referee} whose addresses it gives cause to move, if anyone's. */
final class Chaos {
    /** The kernel's wait before it asks again for a neighbour that it has given up on. */
    private static final long ARP_RETRY = seconds(1);

    private final Simulation world;
    private final Referee referee;
    private final RandomGenerator random;

    Chaos(Simulation world, Referee referee) {
        this.world = world;
        this.referee = referee;
        random = world.random;
    }

    /** Strikes once, and returns when the fault has ended and all is quiet again. */
    void strikeOnce() {
        long duration = someTime();
        strike(pick(world.hosts), duration);
        world.run(duration + ARP_RETRY + Referee.AFTERMATH);
    }

    /** Strikes every few seconds for this long, so that faults overlap. All have ended when it returns. */
    void run(long duration) {
        long end = world.time.now() + duration;
        while (world.time.now() < end - seconds(2)) {
            strike(pick(world.hosts), Math.min(someTime(), end - ARP_RETRY - world.time.now()));
            world.run(Math.min(random.nextLong(seconds(4)), end - world.time.now()));
        }
        world.run(end - world.time.now());
    }

    /** From 10 ms to 20 s, as often below 400 ms as above. */
    private long someTime() {
        return (long) (millis(10) * Math.pow(2000, random.nextDouble()));
    }

    private void strike(Host host, long duration) {
        Host other = pick(world.hosts);
        switch (random.nextInt(19)) {
            case 0 -> harm(host, "loses power", duration, host::powerOff, host::powerOn);
            case 1 ->
                partition(
                        host, "is cut off", duration, (from, to, _) -> from.equals(host.name) || to.equals(host.name));
            case 2 -> partition(host, "cannot send", duration, (from, _, _) -> from.equals(host.name));
            case 3 -> partition(host, "cannot receive", duration, (_, to, _) -> to.equals(host.name));
            case 4 -> {
                referee.partitioned(duration);
                harm(host, "loses carrier", duration, () -> host.setCarrier(false), () -> host.setCarrier(true));
            }
            case 5 -> {
                pause(host, duration);
                partition(
                        host,
                        "is paused whole",
                        duration,
                        (from, to, _) -> from.equals(host.name) || to.equals(host.name));
            }
            case 6 -> pause(host, duration);
            case 7 -> restart(host, "crashes", duration, host::crash);
            case 8 -> restart(host, "is replaced", duration, host::stop);
            case 9 ->
                block(
                        host + " beats to " + other,
                        duration,
                        (from, to, traffic) ->
                                traffic == Traffic.BEAT && from.equals(host.name) && to.equals(other.name));
            case 10 -> block("every beat", duration, (_, _, traffic) -> traffic == Traffic.BEAT);
            case 11 -> {
                referee.partitioned(duration);
                block(
                        "IP from " + host + " to " + other,
                        duration,
                        (from, to, traffic) ->
                                traffic != Traffic.FRAME && from.equals(host.name) && to.equals(other.name));
            }
            case 12 ->
                lasting("5% of packets are lost", duration, () -> world.lan.loss = 0.05, () -> world.lan.loss = 0);
            case 13 ->
                lasting("the API server is away", duration, () -> world.api.up = false, () -> world.api.up = true);
            case 14 -> stallWatch(host, duration);
            case 15 -> editNode(host, duration);
            case 16 -> cutRack(List.of(host, other), duration);
            default -> editServices();
        }
    }

    private void lasting(String what, long duration, Runnable begin, Runnable finish) {
        world.note("FAULT for %.3f s: %s".formatted(duration / 1e9, what));
        begin.run();
        world.time.after(duration, finish);
    }

    private void harm(Host host, String what, long duration, Runnable begin, Runnable finish) {
        referee.excuse(host, duration);
        lasting(host + " " + what, duration, begin, finish);
    }

    private void partition(Host host, String what, long duration, Lan.Block block) {
        referee.excuse(host, duration + ARP_RETRY);
        if (world.hosts.size() == 2) {
            referee.tooBriefToJudge(duration);
        }
        referee.partitioned(duration);
        block(host + " " + what, duration, block);
        if (duration > seconds(3)) {
            for (Host other : world.hosts) {
                Runnable resolved = world.lan.block((from, to, traffic) -> traffic != Traffic.FRAME
                        && block.drops(from, to, traffic)
                        && (from.equals(other.name) || to.equals(other.name))
                        && other != host);
                world.time.after(duration + random.nextLong(ARP_RETRY), resolved);
            }
        }
    }

    /** The hosts go on hearing each other, and so have witnesses. */
    private void cutRack(List<Host> rack, long duration) {
        List<String> names = rack.stream().map(host -> host.name).toList();
        rack.forEach(host -> referee.excuse(host, duration));
        referee.tooBriefToJudge(duration);
        referee.partitioned(duration);
        block("the rack of " + rack, duration, (from, to, _) -> names.contains(from) != names.contains(to));
    }

    private void block(String what, long duration, Lan.Block block) {
        lasting("blocked: " + what, duration, () -> {}, world.lan.block(block));
    }

    private void pause(Host host, long duration) {
        if (host.speaker != null) {

            lasting(host + " is paused", duration, () -> host.speaker.pause(duration), () -> {});
        }
    }

    private void restart(Host host, String what, long duration, Runnable stop) {

        lasting(host + " " + what, duration, stop, host::start);
    }

    private void stallWatch(Host host, long duration) {
        FakeApi api = world.api;
        int which = random.nextInt(4);
        if (host.speaker != null) {
            var kind =
                    List.of(api.nodes, api.services, api.slices, api.statuses).get(which);

            lasting(
                    "watch " + which + " of " + host + " is stale",
                    duration,
                    () -> host.speaker.watches.stall(kind, duration),
                    () -> {});
        }
    }

    private void editNode(Host host, long duration) {
        boolean drain = random.nextBoolean();
        referee.planChanges(duration);
        lasting(
                host + (drain ? " is drained" : " is preferred"),
                duration,
                () -> set(host, drain, true),
                () -> set(host, drain, false));
    }

    private static void set(Host host, boolean drain, boolean on) {
        if (drain) {
            host.annotate(Roster.DRAIN_ANNOTATION, Boolean.toString(on));
        } else {
            host.label(FakeApi.PREFERRED, on ? "yes" : "no");
        }
    }

    private void editServices() {
        FakeApi api = world.api;
        Service service = pick(List.copyOf(api.services.objects.values()));
        String name = service.key().name();
        switch (random.nextInt(4)) {
            case 0 -> world.note("EDIT new Service at " + world.expose(Family.IPV4, Family.IPV6));
            case 1 -> {
                IpAddress shared = service.ingress().getLast();
                String sharer = name + "-sharer";
                world.note("EDIT " + sharer + " shares " + shared);
                api.expose(sharer, TrafficPolicy.CLUSTER, List.of(shared));
                api.runPods(sharer, List.of(""));
            }
            case 2 -> {
                List<String> nodes = world.hosts.stream()
                        .filter(_ -> random.nextBoolean())
                        .map(host -> host.name)
                        .toList();
                world.note("EDIT " + name + " is Local, on " + nodes);
                service.ingress().forEach(referee::planChangesFor);
                api.expose(name, TrafficPolicy.LOCAL, service.ingress());
                api.runPods(name, nodes);
            }
            default -> {
                if (api.services.objects.size() > 2) {
                    world.note("EDIT " + name + " is deleted");
                    service.ingress().forEach(referee::planChangesFor);
                    api.services.remove(name);
                }
            }
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
