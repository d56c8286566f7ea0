package dev.foghorn.core.cluster;

import java.util.Map;

/** A Namespace, whose labels may admit its Services to a pinned pool. */
public record Namespace(String name, Map<String, String> labels) {}
