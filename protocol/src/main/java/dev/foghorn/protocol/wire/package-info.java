/** What several codecs share. */
@NullMarked
package dev.foghorn.protocol.wire;

import org.jspecify.annotations.NullMarked;
