/**
 * The {@code foghorn} program: its command line, and what the controller and the speaker share as processes.
 *
 * <p>Everything is wired by hand. A subcommand mixes in {@link dev.foghorn.app.CommonFlags}, builds its parts, and hands
 * them to a {@link dev.foghorn.app.Daemon}, which answers the probes and ends the process: cleanly on SIGTERM, and
 * loudly when any thread dies.
 */
@NullMarked
package dev.foghorn.app;

import org.jspecify.annotations.NullMarked;
