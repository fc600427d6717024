// Package adoption moves stacks from Pulumi to Purlin and back, with the real commands
// of both, programs on the upstream SDKs, a real API server and the Google emulator.
package adoption
