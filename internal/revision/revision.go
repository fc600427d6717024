// Package revision asks git which commit a project's folder is at. It changes nothing in
// the repository, and no failure of git is an error: there is then no revision.
package revision

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/state"
)

// patience bounds how long a run's first write may wait for git.
const patience = 2 * time.Second

// byProducts are what Purlin's own commands leave in a project, which is no change to it.
var byProducts = []string{".purlin", "purlin.*.store", "plan.json", "plan.md"}

// Of returns the revision of a folder, which is zero if it is in no repository with a commit.
// Only changes inside the folder count as uncommitted.
func Of(ctx context.Context, dir string) state.Revision {
	if !inRepository(dir) {
		return state.Revision{}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	commit, err := git(ctx, dir, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return state.Revision{}
	}
	status := []string{"status", "--porcelain", "--untracked-files=normal", "--", "."}
	for _, name := range byProducts {
		status = append(status, ":(exclude)"+name)
	}
	changes, err := git(ctx, dir, status...)
	if err != nil {
		return state.Revision{Commit: commit, Unchecked: true}
	}
	if changes != "" {
		return state.Revision{Commit: commit, Dirty: true}
	}
	_, err = git(ctx, dir, "rev-parse", "--verify", "HEAD:./") // an ignored folder is in no commit
	return state.Revision{Commit: commit, Dirty: err != nil && ctx.Err() == nil}
}

// inRepository saves starting git, which on a Mac without it opens an installer.
func inRepository(dir string) bool {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.WaitDelay = dir, 100*time.Millisecond
	// A git hook sets these for its own folder.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
