// Package pulumi runs programs written on Pulumi's own Go and Node SDKs through the
// purlin command, and asks the emulator and a real API server what happened.
package pulumi
