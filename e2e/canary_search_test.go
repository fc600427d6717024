//go:build unix

package e2e

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// disguises returns a text, and what any base64 that includes it must hold, for
// each of the three places in a group of bytes at which it can start.
func disguises(text string) []string {
	all := []string{text}
	for skip := range 3 {
		whole := text[skip:]
		whole = whole[:len(whole)/3*3]
		all = append(all, base64.StdEncoding.EncodeToString([]byte(whole)), base64.URLEncoding.EncodeToString([]byte(whole)))
	}
	return all
}

// watch is a project whose output and files are searched after every command.
type watch struct {
	*project
	canaries []string
}

// found returns each canary in text, with what surrounds it.
func (w *watch) found(text string) (leaks []string) {
	for _, canary := range w.canaries {
		for _, form := range disguises(canary) {
			if at := strings.Index(text, form); at >= 0 {
				leaks = append(leaks, canary+" in …"+text[max(at-200, 0):min(at+100, len(text))]+"…")
				break
			}
		}
	}
	return leaks
}

// leaks searches a command's output, and every file of the project and beside it.
func (w *watch) leaks(r result) []string {
	leaks := w.found(r.stdout + r.stderr)
	must(w.t, filepath.WalkDir(filepath.Dir(w.dir), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		for _, leak := range w.found(read(w.t, path)) {
			leaks = append(leaks, path+": "+leak)
		}
		return nil
	}))
	return leaks
}

func (w *watch) check(r result) result {
	w.t.Helper()
	for _, leak := range w.leaks(r) {
		w.t.Errorf("a secret leaked: %q", leak)
	}
	return r
}

func (w *watch) exits(status int, args ...string) result {
	w.t.Helper()
	return w.check(w.project.exits(status, args...))
}

func TestCanarySearchFindsLeaks(t *testing.T) {
	t.Parallel()
	const canary = "canary-in-the-open???"
	w := &watch{project: newProject(t, "open", emulator.Options{}), canaries: []string{canary}}
	for _, before := range []string{"", "a", "ab"} {
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			if text := encoding.EncodeToString([]byte(before + canary + "z")); len(w.leaks(result{stderr: text})) != 1 {
				t.Errorf("the search misses %s", text)
			}
		}
	}

	// A value that is not marked secret is everywhere that the search looks.
	w.env["OPEN"] = canary
	w.write("main.go",
		program("open", `ok(compute.NewNetwork(ctx, "n", &compute.NetworkArgs{Description: purlin.String(os.Getenv("OPEN"))}))`))
	w.ok("preview", "--out", "plan.json")
	killed := w.killAtWrite(w.front(), true, "up", "--yes")
	_, err := os.Stat(filepath.Join(w.dir, ".purlin", "state.db-wal"))
	must(t, err)
	result{t: t, stdout: strings.Join(w.leaks(result{}), "\n")}.says("plan.json: ", "state.db-wal: ")
	recovered := w.ok("up", "--yes", "--debug")
	result{t: t, stdout: strings.Join(w.leaks(result{}), "\n")}.says("state.db: ")
	if len(w.found(killed.stdout)) == 0 || len(w.found(recovered.stderr)) == 0 {
		t.Errorf("the search misses the plan or the debug log:\n%s%s", killed.stdout, recovered.stderr)
	}
}
