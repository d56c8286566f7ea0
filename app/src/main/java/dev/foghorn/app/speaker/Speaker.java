package dev.foghorn.app.speaker;

import dev.foghorn.app.Daemon;
import dev.foghorn.linux.SystemCallException;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the speaker's threads, and stops them in order. */
final class Speaker {
    private static final Logger LOG = LoggerFactory.getLogger(Speaker.class);

    /** MetalLB's manifests give the Pod 2 s to end. */
    private static final Duration LAST_WORDS = Duration.ofMillis(500);

    private final Daemon daemon;
    private final PacketLoop packets;
    private final Coordinator coordinator;

    private Speaker(Daemon daemon, PacketLoop packets, Coordinator coordinator) {
        this.daemon = daemon;
        this.coordinator = coordinator;
        this.packets = packets;
    }

    static Speaker start(Daemon daemon, SpeakerSettings settings) throws SystemCallException {
        Optional<SecretKeyFile> keyFile = settings.keyFile().map(SecretKeyFile::new);
        var links = new LinkKeeper(settings);
        var packets = new PacketLoop(
                settings, keyFile.map(SecretKeyFile::key).orElse(new byte[0]), daemon.api(), links, new Rejections());
        links.start(packets::use);
        keyFile.ifPresent(file -> file.follow(
                key -> packets.tell((speaker, now) -> speaker.membership().rotateKey(key, now))));
        if (!settings.self().livenessOn()) {
            LOG.warn(
                    "Liveness is off, so failover waits for a Node to turn NotReady. Set --ml-bindaddr and --ml-labels");
        } else if (keyFile.isEmpty()) {
            LOG.warn("Anyone on the network can pose as a speaker. Set --ml-secret-key-path");
        }
        var coordinator = new Coordinator(daemon, settings, packets);
        packets.start(coordinator);
        links.followAll(coordinator::hostLinks);
        Thread.ofPlatform().name("coordinator").start(coordinator::run);
        return new Speaker(daemon, packets, coordinator);
    }

    boolean isReady() {
        return packets.isReady() && coordinator.hasNode();
    }

    /** The statuses stay: the host goes on forwarding, and the next speaker takes its addresses back by them. */
    void stop() {
        try {
            packets.sayGoodbye(LAST_WORDS);
            coordinator.advertiser().stop(LAST_WORDS);
            daemon.writes().awaitDrained(LAST_WORDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
