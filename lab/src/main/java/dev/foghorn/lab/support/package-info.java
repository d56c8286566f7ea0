/** Waiting, files and commands. */
@NullMarked
package dev.foghorn.lab.support;

import org.jspecify.annotations.NullMarked;
