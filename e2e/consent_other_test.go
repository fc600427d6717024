//go:build !unix

package e2e

// askForConsent needs a Unix terminal.
func askForConsent(*project) {}
