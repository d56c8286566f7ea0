/** The program behind {@code scripts/demo}. */
@NullMarked
package dev.foghorn.lab.demo;

import org.jspecify.annotations.NullMarked;
