/**
 * What a client on the LAN sees. Frames are built and read here, with none of Foghorn's codecs, so that a mistake in
 * those cannot hide itself.
 */
@NullMarked
package dev.foghorn.lab.probe;

import org.jspecify.annotations.NullMarked;
