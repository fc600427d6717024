// Package dist tests Purlin as users get it: from a release archive, or by `go install`
// from a clone that is then deleted. It builds for this machine alone, and holds only tests.
package dist
