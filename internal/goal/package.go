package goal

import "github.com/purlin-iac/purlin/internal/urn"

// PackageOf returns the package of a resource's type, a function's token or a provider's type.
func PackageOf(token string) string { return urn.PackageOf(token) }
