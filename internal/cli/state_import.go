package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/cli/repair"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) stateImportCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Make an export the stack's state", Args: cobra.ExactArgs(1),
		Example: examples("purlin state import backup.json"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			data, err := textfile.Read(a.path(args[0]), state.MaxExportBytes)
			if err != nil {
				return err
			}
			exported, err := state.ParseExport(data)
			if err != nil {
				return &diag.Error{Source: args[0], Cause: fmt.Errorf("this export is refused, and nothing was changed: %w", err)}
			}
			if err := a.replaceState(w, exported, force); err != nil {
				return err
			}
			w.Store.Note()
			a.say("Stack %s now has the %s of %s.", a.stack, counted(objects(exported), "resource"), args[0])
			return nil
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "go on even if the stack has resources that the export lacks, which are then forgotten")
	return acceptYes(cmd)
}

// replaceState bypasses the engine, since the stack may belong to a project's old name.
func (a *app) replaceState(w *workspace.Workspace, exported *state.Snapshot, force bool) (err error) {
	const command = "state import"
	writer, err := w.Stack.Lock(a.ctx, command, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Unlock()) }()
	old, err := w.Stack.Store.Load(a.ctx, a.stack)
	if err == nil {
		err = old.CheckHere(a.stack)
	}
	if err != nil && !errors.Is(err, state.ErrNoStack) {
		return err
	}
	entry, err := repair.Replace(old, exported, a.stack, w.Project.Name, force)
	if err != nil {
		return err
	}
	twin, err := a.markTwin(w, exported)
	if err != nil {
		return err
	}
	if twin != "" && !slices.Contains(entry.Meta.Twins, twin) {
		entry.Meta.Twins = append(entry.Meta.Twins, twin)
	}
	holder := state.NewHolder(command)
	entry.Notes = []state.Note{{Time: holder.Since, Start: &holder}, {Time: holder.Since, Result: "succeeded"}}
	return writer.Append(a.ctx, entry)
}

// markTwin returns the other stack that an export came from, if that is in this store and
// still has some of its objects. It tells that stack of this one.
func (a *app) markTwin(w *workspace.Workspace, exported *state.Snapshot) (string, error) {
	records := exported.Sorted()
	if len(records) == 0 || exported.Project != w.Project.Name {
		return "", nil
	}
	source := *w.Stack
	source.Name, source.Admit = records[0].URN.Stack(), nil
	isStackName := state.CheckName(source.Name) == nil
	if source.Name == a.stack || !isStackName {
		return "", nil
	}
	stored, _ := source.Load(a.ctx) // one that has moved or is damaged can delete nothing here
	if stored == nil || len(stored.Shared(records)) == 0 {
		return "", nil
	}
	remark("note: stack %s manages the same objects, and neither stack can delete them "+
		"until one is removed with `purlin stack rm NAME --force`", source.Name)
	return source.Name, source.Edit(a.ctx, "state import", false, func(e *engine.Editor) error {
		meta := e.State().Meta
		if slices.Contains(meta.Twins, a.stack) {
			return nil
		}
		meta.Twins = append(slices.Clone(meta.Twins), a.stack)
		return e.Commit(state.Entry{Meta: &meta, Notes: []state.Note{{Action: "twin", Fields: []string{a.stack}}}})
	})
}
