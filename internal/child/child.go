// Package child holds what is common to the processes that Purlin starts and must end again: programs and plugins.
package child

import (
	"slices"
	"strings"
)

// WithoutKeys returns an environment less the keys to a stack's secrets.
func WithoutKeys(environ []string) []string {
	return Without(environ, "PURLIN_PASSPHRASE", "PURLIN_NEW_PASSPHRASE", "PURLIN_KEY", "PURLIN_TO_PASSPHRASE", "PURLIN_TO_KEY",
		"PULUMI_CONFIG_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE_FILE")
}

// Without returns an environment less the named variables, whatever their case. A name that ends in * is a prefix.
func Without(environ []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		variable, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return slices.ContainsFunc(names, func(name string) bool {
			if prefix, isPrefix := strings.CutSuffix(name, "*"); isPrefix {
				return strings.HasPrefix(variable, prefix)
			}
			return variable == name
		})
	})
}
