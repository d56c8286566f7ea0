package dev.foghorn.core.allocate;

/** A pool's counters for one family. A shared address counts once. */
public record PoolUsage(long assigned, long available) {}
