package workspace

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/project/config"
)

// settingsFiles are the files that hold a stack's settings and the key to their secrets.
type settingsFiles struct {
	projectDir string // empty for a project that has no folder, and so no files
	sandboxDir string // empty outside the sandbox
	stack      string
}

// paths returns the file to edit last. The sandbox reads the real stack's settings and lays its own over them.
func (f settingsFiles) paths() []string {
	paths := []string{config.Path(f.projectDir, f.stack)}
	if f.sandboxDir != "" {
		paths = append(paths, config.Path(f.sandboxDir, f.stack))
	}
	return paths
}

// own loads the file to edit.
func (f settingsFiles) own() (*config.File, error) {
	paths := f.paths()
	return config.Load(paths[len(paths)-1])
}

// edit changes the stack's own file, with other commands kept out meanwhile.
func (f settingsFiles) edit(change func(*config.File) error) error {
	return f.locked(func() error {
		file, err := f.own()
		if err != nil {
			return err
		}
		return change(file)
	})
}

func (f settingsFiles) locked(work func() error) error {
	local := filepath.Join(f.projectDir, LocalDir)
	if err := os.MkdirAll(local, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(local, "config.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

// CheckFile reports whether the stack has a settings file. It fails if the stack had
// one and has lost it, since every setting would fall back to its default. It fits engine.Stack.
func (s *Settings) CheckFile(had bool) (has bool, err error) {
	own, err := config.Load(config.Path(s.project.Dir, s.files.stack))
	if err != nil {
		return false, err
	}
	// The first is the file that the stack's settings belong in.
	paths := s.files.paths()
	if s.foreign != nil {
		foreignPath, err := s.foreign.SettingsPath()
		if err != nil {
			return false, err
		}
		switch {
		case !s.project.PulumiOnly:
			paths = append(paths, foreignPath)
		case len(own.Values) == 0: // it holds only the key of the state's secrets
			paths[0] = foreignPath
		default:
			paths = append([]string{foreignPath}, paths...)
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
