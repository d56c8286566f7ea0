/** The control plane, the nodes, and the objects that a user would create. */
@NullMarked
package dev.foghorn.lab.cluster;

import org.jspecify.annotations.NullMarked;
