// Package roundtrip takes stacks of a real Pulumi plugin from the real Pulumi CLI to Purlin, and back.
package roundtrip
