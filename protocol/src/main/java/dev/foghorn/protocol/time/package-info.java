/** Time as the state machines see it: nanoseconds on a clock that the caller owns. */
@NullMarked
package dev.foghorn.protocol.time;

import org.jspecify.annotations.NullMarked;
