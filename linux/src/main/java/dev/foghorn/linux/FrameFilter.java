package dev.foghorn.linux;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Classic BPF programs that accept a frame only if each of some fields lies in a range. */
final class FrameFilter {
    static final int INSTRUCTION_BYTES = 8;

    private static final int LOAD_WORD = 0x20;
    private static final int LOAD_HALF = 0x28;
    private static final int LOAD_BYTE = 0x30;
    private static final int JUMP_IF_GREATER = 0x25;
    private static final int JUMP_IF_AT_LEAST = 0x35;
    private static final int RETURN = 0x06;
    private static final int INSTRUCTIONS_PER_TEST = 3;

    private static final int ANCILLARY = -0x1000;
    private static final int PACKET_TYPE = ANCILLARY + 4;
    private static final int LINK_INDEX = ANCILLARY + 8;
    private static final int PACKET_HOST = 0;
    private static final int PACKET_MULTICAST = 2;

    record Test(int load, int offset, int lowest, int highest) {}

    /** The IPv6 next header is ICMPv6, and its type is 135 or 136. */
    static final List<Test> NEIGHBOR_DISCOVERY =
            List.of(new Test(LOAD_BYTE, 20, 58, 58), new Test(LOAD_BYTE, 54, 135, 136));

    private FrameFilter() {}

    /** An IPv4 header with no options, then UDP for one of these ports. */
    static List<Test> udp(int lowestPort, int highestPort) {
        return List.of(
                new Test(LOAD_BYTE, 14, 0x45, 0x45),
                new Test(LOAD_BYTE, 23, 17, 17),
                new Test(LOAD_HALF, 36, lowestPort, highestPort));
    }

    static ByteBuffer compile(int linkIndex, List<Test> ofTheFrame) {
        var tests = new ArrayList<>(ofTheFrame);
        // A socket bound to a link also hears what arrives for the VLANs and macvlans on top of it.
        tests.add(new Test(LOAD_WORD, LINK_INDEX, linkIndex, linkIndex));
        // Frames for other hosts show up in promiscuous mode; so do those tagged for a VLAN that we lack.
        tests.add(new Test(LOAD_WORD, PACKET_TYPE, PACKET_HOST, PACKET_MULTICAST));

        ByteBuffer program = Libc.struct((tests.size() * INSTRUCTIONS_PER_TEST + 2) * INSTRUCTION_BYTES);
        for (int i = 0; i < tests.size(); i++) {
            Test test = tests.get(i);
            int toReject = (tests.size() - 1 - i) * INSTRUCTIONS_PER_TEST + 1;
            put(program, test.load(), 0, 0, test.offset());
            put(program, JUMP_IF_AT_LEAST, 0, toReject + 1, test.lowest());
            put(program, JUMP_IF_GREATER, toReject, 0, test.highest());
        }
        put(program, RETURN, 0, 0, Integer.MAX_VALUE);
        put(program, RETURN, 0, 0, 0);
        return program.flip();
    }

    private static void put(ByteBuffer program, int code, int skipIfTrue, int skipIfFalse, int operand) {
        program.putShort((short) code)
                .put((byte) skipIfTrue)
                .put((byte) skipIfFalse)
                .putInt(operand);
    }
}
