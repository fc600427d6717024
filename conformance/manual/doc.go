// Package manual runs the shell blocks of every page of the docs, which takes too long for
// the main module's tests. The checks themselves are in e2e/manual.
package manual
