package urn

import "strings"

// ProviderType starts the type of an explicit provider, and its package ends it.
const ProviderType = "pulumi:providers:"

// hosting starts the tokens of the packages in which each module is a provider of its own.
var hosting = []string{"tofu:"}

// PackageOf returns the package whose provider serves a resource's type, a function's token or
// an explicit provider's type: kubernetes for kubernetes:apps/v1:Deployment, and
// tofu:hashicorp/tls for tofu:hashicorp/tls:PrivateKey.
func PackageOf(token string) string {
	token = strings.TrimPrefix(token, ProviderType)
	start := 0
	for _, prefix := range hosting {
		if strings.HasPrefix(token, prefix) {
			start = len(prefix)
		}
	}
	name, _, _ := strings.Cut(token[start:], ":")
	return token[:start+len(name)]
}
