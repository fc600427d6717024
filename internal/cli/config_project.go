package cli

import (
	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// projectConfigCommand stands for every config command with --project, which needs no stack.
const projectConfigCommand = "config --project"

// settingsScope is whose settings a config command works on: the stack's, or with --project those of all stacks.
type settingsScope struct{ isProject bool }

func (a *app) withScope(s *settingsScope, cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&s.isProject, "project", false, "work on the settings in purlin.yaml, which lie under every stack's own")
	cmd.PreRun = func(*cobra.Command, []string) {
		if s.isProject {
			a.command = projectConfigCommand
		}
	}
	return cmd
}

func (s *settingsScope) read(w *workspace.Workspace, reveal func(key string) bool) (value.Object, error) {
	if s.isProject {
		return w.Settings.OfProject().Read()
	}
	return w.Settings.Read(reveal)
}

// inherited returns the settings to mark as the project's.
func (s *settingsScope) inherited(w *workspace.Workspace) (value.Object, error) {
	if s.isProject {
		return nil, nil
	}
	return w.Settings.OfProject().Inherited()
}

func (a *app) storeSetting(w *workspace.Workspace, scope *settingsScope, path value.Path, leaf value.Value) error {
	if scope.isProject {
		return w.Settings.OfProject().SetAt(path, leaf)
	}
	return w.Settings.SetAt(a.ctx, path, leaf)
}

func (a *app) listSettings(w *workspace.Workspace, scope *settingsScope, reveal bool) error {
	settings, err := scope.read(w, func(string) bool { return reveal })
	if err != nil {
		return err
	}
	if a.json {
		return a.printValues(settings, nil)
	}
	inherited, err := scope.inherited(w)
	if err != nil {
		return err
	}
	shown := settings.Value().Reveal()
	for _, key := range settings.Keys() {
		from := ""
		if !inherited[key].IsNull() {
			from = "  (from " + project.FileName + ")"
		}
		a.say("%s: %s%s", key, bare(shown.Get(key), true), from)
	}
	return nil
}

// noteSecret says why a value is taken for a secret unasked.
func (s *settingsScope) noteSecret(why string) {
	if s.isProject {
		remark("note: the value is taken for a secret, as %s", why)
		return
	}
	remark("note: the value is stored as a secret, as %s; --plain stores it in clear", why)
}
