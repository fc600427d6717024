// Package terraform runs Terraform's Google provider, under OpenTofu, on the emulator. The provider
// is tested on the real cloud, so it checks two things: the emulator, which must serve it, and
// Purlin's rules, which must plan the same edits in the same way. Purlin must also be able to
// adopt what it makes. The package holds tests only.
package terraform
