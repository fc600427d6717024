// Package withpulumi is the list of built-in packages for the purlin command, which also
// runs Pulumi programs. It is apart from package builtin so that a program which embeds
// Purlin does not have to compile the dialects and protobuf.
package withpulumi

import (
	"github.com/purlin-iac/purlin/internal/google/googleentry"
	"github.com/purlin-iac/purlin/internal/google/googletypes"
	"github.com/purlin-iac/purlin/internal/plugin/pulumi"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/pulumi/kubernetes"
	"github.com/purlin-iac/purlin/internal/schema"
)

// Registry returns the built-in packages, with their dialects.
func Registry() registry.Registry {
	packages := builtin.Registry()
	packages.Find(schema.Google).Dialect = func(env registry.Env) dialect.Dialect {
		options := googleentry.Options(env)
		options.Schemas = googletypes.Rules(env.Project).Source(env.Schemas)
		return googlenative.New(options)
	}
	packages.Find(schema.Kubernetes).Dialect = func(env registry.Env) dialect.Dialect { return kubernetes.New(env.Getenv) }
	packages.Plugins = pulumi.Plugins
	return packages
}
