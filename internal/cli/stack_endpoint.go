package cli

import (
	"errors"
	"fmt"
	"maps"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/google/googleentry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) stackEndpointCommand() *cobra.Command {
	return acceptYes(&cobra.Command{
		Use: "endpoint [google|URL]", Short: "Show or change the server that has the stack's Google resources", Args: cobra.MaximumNArgs(1),
		Example: examples("purlin stack endpoint", "purlin stack endpoint http://127.0.0.1:8085", "purlin stack endpoint google"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			if a.sandbox {
				return &diag.Error{Cause: errors.New("the sandbox always uses its own emulator"), Next: "leave out --sandbox"}
			}
			if len(args) == 0 {
				return a.showEndpoint(w)
			}
			return a.changeEndpoint(w, args[0])
		}),
	})
}

func (a *app) showEndpoint(w *workspace.Workspace) error {
	stored, err := w.Stack.Load(a.ctx)
	if err != nil {
		return err
	}
	endpoint := stored.Endpoints[schema.Google]
	if endpoint == "" && !a.json {
		remark("Stack %s has no endpoint yet. The next apply that reaches its Google resources records one.", a.stack)
		return nil
	}
	return a.report(map[string]string{"endpoint": endpoint}, endpoint)
}

func (a *app) changeEndpoint(w *workspace.Workspace, typed string) error {
	endpoint, err := googleentry.ParseEndpoint(typed)
	if err != nil {
		return err
	}
	err = w.Stack.Edit(a.ctx, "stack endpoint", true, func(e *engine.Editor) error {
		meta := e.State().Meta
		if meta.Endpoints[schema.Google] == endpoint {
			return nil
		}
		endpoints := map[string]string{}
		maps.Copy(endpoints, meta.Endpoints)
		endpoints[schema.Google], meta.Endpoints = endpoint, endpoints
		return e.Commit(state.Entry{Meta: &meta, Notes: []state.Note{{Action: "endpoint", Fields: []string{endpoint}}}})
	})
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Stack %s now looks for its Google resources at %s. None was moved.", a.stack, endpoint)
	return a.report(map[string]string{"endpoint": endpoint}, text)
}
