package dev.foghorn.lab.host;

import java.util.ArrayList;
import java.util.List;

/** The switches. They have a namespace to themselves, so that no host's kernel sees frames that are not for it. */
public final class Network {
    private final Repairs repairs = new Repairs();
    private final List<Segment> segments = new ArrayList<>();
    private final Namespace switches;

    public Network() {
        Sandbox.enter();
        switches = Namespace.create("switches");
    }

    /** Segments are numbered from 1, in the order of adding. */
    public Segment addSegment(String name) {
        var segment = new Segment(name, segments.size() + 1, switches, repairs);
        segments.add(segment);
        repairs.add(() -> segments.remove(segment));
        return segment;
    }

    public Repairs repairs() {
        return repairs;
    }
}
