// Package manifests deploys the manifests that real projects publish, through the purlin
// command, on a real API server. They are not part of this repository: the tests read them
// from PURLIN_MANIFESTS, or from ../shared/manifests beside it, and skip if neither exists.
package manifests
