// Package hosted checks OpenTofu's providers under the purlin command: on a real PostgreSQL, on the emulator
// beside native resources, and against real OpenTofu's plans for the same edits.
package hosted
