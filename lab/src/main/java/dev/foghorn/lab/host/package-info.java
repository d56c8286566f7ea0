/** Hosts, the links between them and the processes on them. Nothing here knows of Kubernetes. */
@NullMarked
package dev.foghorn.lab.host;

import org.jspecify.annotations.NullMarked;
