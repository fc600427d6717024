package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func withPathFlag(cmd *cobra.Command, isPath *bool) *cobra.Command {
	cmd.Flags().BoolVar(isPath, "path", false, `take KEY as a place inside a list or an object, like db.hosts[0] or labels["a.b"]`)
	return cmd
}

// settingPath returns the place that a typed key names. Its first step is the setting's key.
func settingPath(w *workspace.Workspace, typed string, isPath bool) (value.Path, error) {
	if !isPath {
		return value.Keys(w.Settings.Key(typed)), nil
	}
	namespace, rest := "", typed
	if before, after, found := strings.Cut(typed, ":"); found && !strings.Contains(before, "[") {
		namespace, rest = before+":", after
	}
	path, err := value.ParsePath(rest)
	if err != nil {
		return nil, err
	}
	key, isKey := path[0].Key()
	if !isKey {
		return nil, &diag.Error{Cause: fmt.Errorf("%q does not start with a setting's key", typed), Next: "write it like hosts[0]"}
	}
	path[0] = value.Key(w.Settings.Key(namespace + key))
	return path, nil
}

// settingLeaf returns what is stored for typed text. Inside a list or an object, true, false and
// whole numbers are stored as such, unless that would change how they are written.
func settingLeaf(path value.Path, text string, secret bool) value.Value {
	if secret || len(path) == 1 {
		return value.String(text).SecretIf(secret)
	}
	if text == "true" || text == "false" {
		return value.Bool(text == "true")
	}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(number, 10) == text {
		return value.Int(number)
	}
	return value.String(text)
}

// printSetting prints one setting, or a part of one.
func (a *app) printSetting(w *workspace.Workspace, scope *settingsScope, path value.Path, reveal bool) error {
	settings, err := scope.read(w, func(key string) bool { return reveal && key == path.Top() })
	if err != nil {
		return err
	}
	names := []string{path.Top()}
	if settings, err = choose("setting", settings, names); err != nil {
		return err
	}
	part := settings.At(path)
	if part.IsNull() {
		return &diag.Error{Cause: fmt.Errorf("the stack has no setting at %s", path), Next: "`purlin config list` shows the settings"}
	}
	inherited, err := scope.inherited(w)
	if err != nil {
		return err
	}
	if !inherited[path.Top()].IsNull() {
		remark("note: the value is the project's, from purlin.yaml")
	}
	return a.printValues(value.Object{path.Top(): part}, names)
}
