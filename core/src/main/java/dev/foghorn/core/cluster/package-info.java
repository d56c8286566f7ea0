/**
 * What Foghorn knows of a cluster, as small immutable records.
 *
 * <p>Each record holds only what some decision reads. That keeps ten thousand Services in a few megabytes, and it makes
 * equality the test of whether a change matters: a Node's heartbeat reduces to the same record and wakes nobody.
 */
@NullMarked
package dev.foghorn.core.cluster;

import org.jspecify.annotations.NullMarked;
