/** Measurements, which print figures and assert nothing. */
@NullMarked
package dev.foghorn.lab.benchmark;

import org.jspecify.annotations.NullMarked;
