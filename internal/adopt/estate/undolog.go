package estate

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/wiring"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

const undoLogVersion = 1

// undoLog is a file that says what an adoption is about to change in the project. No one write can cover both
// the files and the state, so after a kill the next adoption reads it, and takes back what the state does not have.
type undoLog struct{ path string }

// undoRecord is what that file holds.
type undoRecord struct {
	Version int `json:"version"`
	// Resource is one of those that the stack has if the adoption got to its end.
	Resource urn.URN             `json:"resource,omitempty"`
	Files    map[string]undoFile `json:"files,omitempty"`
	Settings []string            `json:"settings,omitempty"`
}

type undoFile struct {
	// Before is empty for a new file. After is the digest of what the adoption writes.
	Before []byte `json:"before,omitempty"`
	After  string `json:"after"`
}

func undoLogPath(w *workspace.Workspace) string {
	return filepath.Join(w.Project.Dir, workspace.LocalDir, "adopting-"+w.Stack.Name+".json")
}

func digest(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// begin notes that types are about to be generated.
func (l *undoLog) begin() error { return l.write(undoRecord{}) }

// expect notes the files and settings that are about to be written.
func (l *undoLog) expect(resource urn.URN, program *wiring.Program, texts map[string][]byte, settings []string) error {
	record := undoRecord{Resource: resource, Files: map[string]undoFile{}, Settings: settings}
	for name, text := range texts {
		record.Files[name] = undoFile{Before: []byte(program.Text(name)), After: digest(text)}
	}
	return l.write(record)
}

func (l *undoLog) write(record undoRecord) error {
	record.Version = undoLogVersion
	text, _ := json.Marshal(record) // it cannot fail
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	return textfile.Write(l.path, text, 0o600)
}

func (l *undoLog) remove() error { return os.RemoveAll(l.path) }

// read returns nil if there is no such file.
func (l *undoLog) read() (*undoRecord, error) {
	text, err := os.ReadFile(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	record := new(undoRecord)
	if err == nil {
		err = json.Unmarshal(text, record)
	}
	if err != nil {
		return nil, &diag.Error{Cause: fmt.Errorf("reading %s: %w", l.path, err), Next: "delete that file, and run this again"}
	}
	if record.Version > undoLogVersion {
		return nil, &diag.Error{Cause: fmt.Errorf("a newer Purlin wrote %s", l.path), Next: "finish the adoption with that version"}
	}
	return record, nil
}

// mendInterrupted takes back what a killed adoption has left in the project. The stack must be locked.
func mendInterrupted(ctx context.Context, w *workspace.Workspace, stored *state.Snapshot, factsOnly bool) error {
	log := undoLog{path: undoLogPath(w)}
	record, err := log.read()
	if record == nil {
		return err
	}
	if stored.Current()[record.Resource] != nil {
		w.Store.Note()
		return log.remove()
	}
	if err := record.restoreFiles(w.Project.Dir); err != nil {
		return err
	}
	for _, key := range record.Settings {
		if err := w.Settings.Set(ctx, key, value.Value{}); err != nil {
			return err
		}
	}
	// A type may be on record whose Go source was never written.
	if _, err := gen.Add(ctx, adopt.NewCode(w, factsOnly).Types()); err != nil {
		return err
	}
	return log.remove()
}

// restoreFiles changes nothing if someone has edited what the adoption wrote.
func (r *undoRecord) restoreFiles(dir string) error {
	var written []string
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		now, err := os.ReadFile(filepath.Join(dir, filepath.Base(name)))
		switch {
		case err != nil:
		case digest(now) == r.Files[name].After:
			written = append(written, name)
		case len(r.Files[name].Before) == 0:
			return &diag.Error{
				Cause: fmt.Errorf("an adoption was killed before it stored its state, and %s is not as it would have left it", name),
				Next:  "move " + name + " out of the project, and run this again",
			}
		}
	}
	for _, name := range written {
		if err := r.Files[name].restore(filepath.Join(dir, filepath.Base(name))); err != nil {
			return err
		}
	}
	return nil
}

func (f undoFile) restore(path string) error {
	if len(f.Before) == 0 {
		return os.Remove(path)
	}
	return textfile.Write(path, f.Before, 0o644)
}
