// Package policies runs the purlin command under policies, and gives its plan document to the real Open Policy Agent.
package policies
