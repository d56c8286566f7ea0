/**
 * Which routes one node sends to which peers, and why it withholds the rest.
 *
 * <p>There is no election: every node judges each Service for itself, in {@link dev.foghorn.core.route.Routing}. A
 * route is then derived from all the Services that offer its prefix at that moment. Nothing is counted up or down, so
 * shared addresses and aggregates come out right whatever the order of events.
 */
@NullMarked
package dev.foghorn.core.route;

import org.jspecify.annotations.NullMarked;
