package estate

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// unfinishedMark is an empty file that lies in a folder while an adoption makes or unmakes its project. What is there then is
// no project, and would otherwise pass for someone's own files.
const unfinishedMark = ".purlin-unfinished"

// NewProject makes a project in an empty folder. Unmake leaves the folder as it was.
func NewProject(dir string) (unmake func() error, err error) {
	before, err := Save(dir)
	err = errors.Join(err, before.Add(project.FileName, project.RuntimeDir, workspace.LocalDir, "go.mod", "go.sum", "main.go", ".gitignore"))
	if err != nil {
		return nil, err
	}
	unmake = func() error {
		return whileMarked(dir, func() error {
			return errors.Join(os.RemoveAll(filepath.Join(dir, project.FileName)), before.Restore())
		})
	}
	err = whileMarked(dir, func() error {
		_, err := project.New(dir)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, before.Restore())
	}
	return unmake, nil
}

func whileMarked(dir string, work func() error) error {
	mark := filepath.Join(dir, unfinishedMark)
	if err := os.WriteFile(mark, nil, 0o600); err != nil {
		return err
	}
	return errors.Join(work(), os.Remove(mark))
}

// ClearUnfinished removes the half of a project that a killed adoption has left in a folder. It keeps a program that someone has written.
func ClearUnfinished(dir string) error {
	in := func(name string) string { return filepath.Join(dir, name) }
	if !exists(in(unfinishedMark)) {
		return nil
	}
	program, err := os.ReadFile(in("main.go"))
	if exists(in(project.FileName)) || err == nil && !project.IsStarter(string(program)) {
		return os.Remove(in(unfinishedMark))
	}
	for _, name := range []string{project.RuntimeDir, gen.Folder, "go.mod", "go.sum", "main.go", unfinishedMark} {
		if err := os.RemoveAll(in(name)); err != nil {
			return err
		}
	}
	return nil
}
