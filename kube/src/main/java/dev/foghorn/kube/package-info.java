/**
 * The edge between Foghorn and the Kubernetes API.
 *
 * <p>fabric8 supplies the connection: kubeconfig, service account, TLS and token refresh. Objects are not bound to its
 * model classes. A {@link dev.foghorn.kube.Watch} reads each one as {@link dev.foghorn.kube.Json}, reduces it to a
 * {@code core} record and lets the rest go, so memory follows what Foghorn needs and not what the cluster holds. Writes
 * are merge patches of the few fields that are ours, and go through one {@link dev.foghorn.kube.WriteQueue}.
 *
 * <p>A further kind needs a {@link dev.foghorn.kube.Resource} and a function from its JSON to a record.
 */
@NullMarked
package dev.foghorn.kube;

import org.jspecify.annotations.NullMarked;
