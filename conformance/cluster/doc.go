// Package cluster adopts what the real kubectl, and the real OpenTofu with its kubernetes and helm
// providers, have put on a real API server.
package cluster
