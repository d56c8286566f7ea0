/**
 * From the objects that people write to a {@link dev.foghorn.core.config.Configuration} that is safe to act on.
 *
 * <p>Loading never fails. A faulty object is set aside alone, with a {@link dev.foghorn.core.config.Problem} that names
 * the field and the mend. Of two objects that conflict the older stands, so every process reaches the same verdict
 * whatever order it heard of them in. The only memory is an object's last good version, which stands in for it after a
 * faulty edit.
 *
 * <p>A new kind is a record that implements {@link dev.foghorn.core.config.ConfigObject}, and one step in
 * {@link dev.foghorn.core.config.Configuration#reload}. The BGP kinds load apart, into a
 * {@link dev.foghorn.core.config.BgpConfiguration}, because only speakers need them and their conflicts depend on the node.
 */
@NullMarked
package dev.foghorn.core.config;

import org.jspecify.annotations.NullMarked;
