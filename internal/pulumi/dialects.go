package pulumi

import (
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/pulumi/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/pulumi/kubernetes"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Dialects returns those of the packages that a workspace has providers for.
func Dialects(w *workspace.Workspace) dialect.Set {
	options := w.Options()
	return dialect.Set{
		schema.Kubernetes: kubernetes.New(options.Getenv),
		schema.Google: googlenative.New(google.Options{
			Schemas: lazySchemas{w}, Getenv: options.Getenv, Sandbox: options.Sandbox, QuirksDir: filepath.Join(w.Project.Dir, workspace.QuirksDir),
		}),
	}
}

// lazySchemas opens a workspace's schemas only when one is asked for.
type lazySchemas struct{ w *workspace.Workspace }

func (s lazySchemas) Resource(token string) (*schema.API, *schema.Resource, error) {
	schemas, err := s.w.Schemas()
	if err != nil {
		return nil, nil, err
	}
	return schemas.Resource(token)
}
