// Package limits gives each reader of outside input more than it accepts, and almost as
// much, in a child process with a cap on memory and processor time. It holds only tests,
// which need Linux's resource limits.
package limits
