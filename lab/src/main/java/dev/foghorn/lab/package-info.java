/**
 * A real Kubernetes cluster on one machine, running the built {@code bin/foghorn} as a black box.
 *
 * <p>Every host is a network namespace, and every switch a bridge. etcd, kube-apiserver and kube-proxy are the real
 * programs. There is no kubelet or controller manager: the lab writes Nodes, Pods and EndpointSlices itself, so a
 * Node stays Ready through a power cut, as a real one does for most of a minute. Start at {@link dev.foghorn.lab.Lab}.
 */
@NullMarked
package dev.foghorn.lab;

import org.jspecify.annotations.NullMarked;
