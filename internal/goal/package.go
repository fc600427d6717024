package goal

import "strings"

// PackageOf returns the package of a resource's type, a function's token or a provider's type.
func PackageOf(token string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(token, ProviderType), ":")
	return name
}
