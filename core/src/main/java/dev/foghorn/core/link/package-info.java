/** Network interfaces: as the kernel lists them, and as a speaker describes them to the others. */
@NullMarked
package dev.foghorn.core.link;

import org.jspecify.annotations.NullMarked;
