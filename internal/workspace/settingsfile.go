package workspace

import (
	"fmt"
	"os"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project/config"
)

// CheckSettingsFile reports whether the stack has a settings file. It fails if the stack had
// one and has lost it, since every setting would fall back to its default. It fits engine.Stack.
func (w *Workspace) CheckSettingsFile(had bool) (has bool, err error) {
	own, err := config.Load(config.Path(w.Project.Dir, w.options.Stack))
	if err != nil {
		return false, err
	}
	// The first is the file that the stack's settings belong in.
	paths := w.configPaths()
	if w.guest != nil {
		guestPath, err := w.guest.SettingsPath()
		if err != nil {
			return false, err
		}
		switch {
		case !w.Project.IsGuest:
			paths = append(paths, guestPath)
		case len(own.Values) == 0: // it holds only the key of the state's secrets
			paths[0] = guestPath
		default:
			paths = append([]string{guestPath}, paths...)
		}
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil && !config.IsBlank(path) {
			has = true
		}
	}
	switch {
	case had && config.IsBlank(paths[0]):
		return false, lostSettings(paths[0], "is empty")
	case had && !has:
		return false, lostSettings(paths[0], "is missing")
	}
	return has, nil
}

func lostSettings(path, how string) error {
	return &diag.Error{
		Source: path,
		Cause:  fmt.Errorf("the stack was applied with a settings file, which %s now; each setting would fall back to its default", how),
		Next: "restore it, from version control or from whoever last applied the stack; " +
			"if the stack is to have no settings, write `config: {}` in it",
	}
}
