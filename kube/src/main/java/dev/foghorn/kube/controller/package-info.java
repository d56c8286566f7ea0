/**
 * What only the controller writes: Services' addresses and pools' counters.
 *
 * <p>Neither writer reports back. The controller learns what a write did from its watches, as it would after a restart.
 */
@NullMarked
package dev.foghorn.kube.controller;

import org.jspecify.annotations.NullMarked;
