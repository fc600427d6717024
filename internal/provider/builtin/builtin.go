// Package builtin lists the packages that Purlin comes with. It is the only place that knows them all.
package builtin

import (
	"github.com/purlin-iac/purlin/internal/google/googleentry"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeentry"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofuentry"
	"github.com/purlin-iac/purlin/internal/provider/custom"
	"github.com/purlin-iac/purlin/internal/provider/random"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/provider/stackref"
)

// Registry returns the built-in packages, in the order of doctor's findings.
func Registry() registry.Registry {
	return registry.Registry{Listed: []*registry.Entry{
		googleentry.New(nil), kubeentry.New(), random.Entry(), stackref.Entry(), custom.Entry(), tofuentry.New(),
	}}
}
