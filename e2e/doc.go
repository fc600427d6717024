// Package e2e tests Purlin as its users meet it: the real binary, real Go programs,
// the emulator and a real API server. What happened is asked of those servers, not
// of Purlin's state. It holds tests only.
package e2e
