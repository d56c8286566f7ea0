package dev.foghorn.protocol.liveness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foghorn.core.address.Family;
import dev.foghorn.core.address.IpAddress;
import dev.foghorn.core.address.Mac;
import dev.foghorn.core.election.ProxyHealth;
import dev.foghorn.core.link.Link;
import dev.foghorn.core.link.LinkAddress;
import dev.foghorn.protocol.bfd.BfdPacket;
import dev.foghorn.protocol.liveness.Beat.Seal;
import dev.foghorn.protocol.liveness.Beat.Status;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Beat} on the wire. The {@link Keyring} adds its tags after this. Texts and lists start with a count of one
 * byte. Bytes left over are ignored, so a later release can add fields without breaking a rollout.
 *
 * <pre>
 * | BFD control packet 24 | version 1 | flags 1 | sender | incarnation 8 | yours 8 | sequence 8 | nonce 8 | echo 8 |
 * | phase 1 | proxy 1 | backing 1 | detection, ms 2 | latest 8 | received 8 | suspect |
 * update: | from 8 | to 8 | links, if flagged | claims |
 * link:   | name | MAC 6 | state 1 | families | subnets: address, length 1 |
 * claim:  | address: family 1, then 4 or 16 | kind 1 | term 8 |
 * </pre>
 */
final class BeatCodec {
    private static final byte VERSION = 1;
    private static final int WANTS_REPLY = 1;
    private static final int HAS_UPDATE = 2;
    private static final int FIRST_UPDATE = 4;
    private static final int HAS_LINKS = 8;

    // A value's place in its list is its code. Add to the end only.
    private static final List<Family> FAMILIES = List.of(Family.IPV4, Family.IPV6);
    private static final List<Phase> PHASES = List.of(Phase.BOOTING, Phase.LISTENING, Phase.READY);
    private static final List<ProxyHealth> PROXY_HEALTHS =
            List.of(ProxyHealth.UNKNOWN, ProxyHealth.PASSING, ProxyHealth.FAILING, ProxyHealth.FAILED);
    private static final List<Link.State> LINK_STATES =
            List.of(Link.State.UP, Link.State.RECOVERING, Link.State.LOST, Link.State.IDLE);
    private static final List<Claim.Kind> CLAIM_KINDS =
            List.of(Claim.Kind.RELEASED, Claim.Kind.CEDED, Claim.Kind.OFFERED, Claim.Kind.PROVISIONAL, Claim.Kind.HELD);

    private final ByteBuffer bytes;

    private BeatCodec(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    static void write(Beat beat, ByteBuffer to) {
        new BeatCodec(to).write(beat);
    }

    /** Returns null for a malformed packet. */
    static @Nullable Beat read(ByteBuffer from) {
        try {
            return new BeatCodec(from).read();
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException _) {
            return null;
        }
    }

    private void write(Beat beat) {
        Update update = beat.update().orElse(null);
        int flags = beat.wantsReply() ? WANTS_REPLY : 0;
        if (update != null) {
            flags |= HAS_UPDATE
                    | (update.first() ? FIRST_UPDATE : 0)
                    | (update.links().isPresent() ? HAS_LINKS : 0);
        }
        beat.bfd().writeTo(bytes).put(VERSION).put((byte) flags);
        write(beat.sender());
        Seal seal = beat.seal();
        bytes.putLong(seal.incarnation()).putLong(seal.yourIncarnation()).putLong(seal.sequence());
        bytes.putLong(seal.nonce()).putLong(seal.echo());
        write(PHASES, beat.status().phase());
        write(PROXY_HEALTHS, beat.status().proxy()).put((byte) beat.status().backing());
        bytes.putChar((char) beat.status().detectionMillis())
                .putLong(beat.status().latest())
                .putLong(beat.received());
        write(beat.suspect());
        if (update != null) {
            bytes.putLong(update.from()).putLong(update.to());
            update.links().ifPresent(links -> writeEach(links, this::write));
            writeEach(update.claims(), this::write);
        }
    }

    private void write(Link link) {
        write(link.name());
        link.mac().writeTo(bytes);
        write(LINK_STATES, link.state());
        writeEach(FAMILIES.stream().filter(link.families()::contains).toList(), family -> write(FAMILIES, family));
        writeEach(link.subnets(), subnet -> write(subnet.address()).put((byte) subnet.prefixLength()));
    }

    private void write(Claim claim) {
        write(claim.address());
        write(CLAIM_KINDS, claim.kind()).putLong(claim.term());
    }

    private ByteBuffer write(IpAddress address) {
        return address.writeTo(write(FAMILIES, address.family()));
    }

    private void write(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        bytes.put((byte) encoded.length).put(encoded);
    }

    private <T> ByteBuffer write(List<T> codes, T value) {
        return bytes.put((byte) codes.indexOf(value));
    }

    private <T> void writeEach(Collection<T> items, Consumer<T> writer) {
        bytes.put((byte) items.size());
        items.forEach(writer);
    }

    private @Nullable Beat read() {
        BfdPacket bfd = BfdPacket.read(bytes);
        if (bfd == null || bytes.get() != VERSION) {
            return null;
        }
        int flags = bytes.get();
        return new Beat(
                bfd,
                readText(),
                new Seal(bytes.getLong(), bytes.getLong(), bytes.getLong(), bytes.getLong(), bytes.getLong()),
                new Status(
                        PHASES.get(readByte()),
                        PROXY_HEALTHS.get(readByte()),
                        readByte(),
                        bytes.getChar(),
                        bytes.getLong()),
                bytes.getLong(),
                (flags & WANTS_REPLY) != 0,
                readText(),
                (flags & HAS_UPDATE) != 0 ? Optional.of(readUpdate(flags)) : Optional.empty());
    }

    private Update readUpdate(int flags) {
        return new Update(
                (flags & FIRST_UPDATE) != 0,
                bytes.getLong(),
                bytes.getLong(),
                (flags & HAS_LINKS) != 0 ? Optional.of(readEach(this::readLink)) : Optional.empty(),
                readEach(() -> new Claim(readAddress(), CLAIM_KINDS.get(readByte()), bytes.getLong())));
    }

    private Link readLink() {
        return new Link(
                readText(),
                Mac.read(bytes),
                LINK_STATES.get(readByte()),
                Set.copyOf(readEach(() -> FAMILIES.get(readByte()))),
                readEach(() -> new LinkAddress(readAddress(), readByte())));
    }

    private IpAddress readAddress() {
        return IpAddress.read(FAMILIES.get(readByte()), bytes);
    }

    private String readText() {
        byte[] encoded = new byte[readByte()];
        bytes.get(encoded);
        return new String(encoded, UTF_8);
    }

    private <T> List<T> readEach(Supplier<T> reader) {
        var items = new ArrayList<T>();
        for (int left = readByte(); left > 0; left--) {
            items.add(reader.get());
        }
        return List.copyOf(items);
    }

    private int readByte() {
        return Byte.toUnsignedInt(bytes.get());
    }
}
