// Package kube holds what Kubernetes programs need besides the generated types: options
// for patches and readiness, [ContentHash] for rollouts, YAML as [Manifests], and Helm's [Chart]. Like
// package purlin it imports the standard library only, and never changes incompatibly.
// It only declares; the engine parses, and the provider talks to the cluster.
//
// Its options apply to one resource, or to each object of a Manifests or a Chart. Each stands for
// an annotation that is not sent to the cluster, and outranks one written by hand.
package kube
