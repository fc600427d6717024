package pulumi

import (
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Dialects returns those of the packages that a workspace has providers for.
func Dialects(w *workspace.Workspace) dialect.Set { return dialectsOf(w.Packages) }

func dialectsOf(packages *workspace.Packages) dialect.Set {
	dialects := dialect.Set{}
	for _, entry := range packages.Registry.Listed {
		if entry.Dialect != nil {
			dialects[entry.Name] = dialect.Prefixed{Dialect: entry.Dialect(packages.Env(entry)), Prefixes: entry.Settings.Prefixes}
		}
	}
	if packages.Plugins.Dialect != nil {
		dialects[dialect.Others] = packages.Plugins.Dialect
	}
	return dialects
}
