// Package bridge runs Pulumi programs on Pulumi's real bridge, wrapped around real Terraform providers, against the emulator.
package bridge
