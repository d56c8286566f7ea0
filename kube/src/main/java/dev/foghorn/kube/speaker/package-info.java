/** What only speakers read and write: each other's Pods, the Speaker objects, and the per-Service status objects. */
@NullMarked
package dev.foghorn.kube.speaker;

import org.jspecify.annotations.NullMarked;
