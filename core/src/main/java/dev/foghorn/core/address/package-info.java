/** Addresses as small immutable values. */
@NullMarked
package dev.foghorn.core.address;

import org.jspecify.annotations.NullMarked;
