/**
 * {@code foghorn controller}: the {@link dev.foghorn.core.allocate.Allocator} wired to a cluster.
 *
 * <p>One thread owns the allocator. Watches post their news to it; it takes all that has arrived, plans once, and hands
 * the result to the write queue. It never waits for the API server, so a burst of changes becomes one pass.
 */
@NullMarked
package dev.foghorn.app.controller;

import org.jspecify.annotations.NullMarked;
