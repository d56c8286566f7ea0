/**
 * An SLF4J provider that writes one JSON object per line on stdout, with MetalLB's keys and level names.
 *
 * <p>A caller only puts its event in a bounded queue; another thread formats and writes it. When stdout stalls, lines
 * are dropped and counted, because a packet loop that waits for a log collector would be declared dead by its peers.
 */
@NullMarked
package dev.foghorn.app.log;

import org.jspecify.annotations.NullMarked;
