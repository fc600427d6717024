// Package charts takes a chart through its life twice, with Purlin on one cluster and the real Helm
// on another, and compares the objects that they leave and the hooks that they run.
package charts
