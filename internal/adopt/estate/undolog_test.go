package estate

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// dyingStore ends the goroutine that writes to it, so that nothing is undone.
type dyingStore struct {
	state.Store
	afterWrite bool
}

type dyingWriter struct {
	state.Writer
	afterWrite bool
}

func (s dyingStore) TryLock(ctx context.Context, stack string, holder state.Holder) (state.Writer, error) {
	writer, err := s.Store.TryLock(ctx, stack, holder)
	return dyingWriter{writer, s.afterWrite}, err
}

func (w dyingWriter) Append(ctx context.Context, entries ...state.Entry) error {
	if w.afterWrite {
		if err := w.Writer.Append(ctx, entries...); err != nil {
			return err
		}
	}
	runtime.Goexit()
	return nil
}

func (w *world) adoptAndDie(found adopt.Estate, afterWrite bool) {
	w.open(func(opened *workspace.Workspace) {
		opened.Stack.Store = dyingStore{opened.Stack.Store, afterWrite}
		dead := make(chan struct{})
		go func() {
			defer close(dead)
			_, err := Adopt(w.t.Context(), opened, found, Options{Command: "adopt", FactsOnly: true})
			w.t.Errorf("the adoption ended, with %v", err)
		}()
		<-dead
	})
}

func TestKilledAdoptionIsPutRight(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.call("PUT", topicsAPI+"acme/topics/events", `{"labels":{"db-password":"`+password+`"}}`)
	found := inAcme(topic("events"))
	w.adoptAndDie(found, false)
	written := w.files()

	w.write("pubsub.go", written["pubsub.go"]+"// An edit.\n")
	if _, err := w.adopt(found); err == nil || !strings.Contains(err.Error(), "pubsub.go is not as") {
		t.Errorf("after an edit the error is %v", err)
	}
	w.write("pubsub.go", written["pubsub.go"])

	// An earlier kill leaves a type on record without its source.
	must(t, os.Remove(filepath.Join(w.dir, "gen", "google", "pubsub", "v1", "purlin.gen.go")))
	w.adoptAndDie(found, true)
	report, err := w.adopt(found)
	must(t, err)
	if len(report.Resources) != 1 || report.Resources[0].Imported {
		t.Errorf("the last run reports %+v", report)
	}
	files := w.files()
	if files["purlin.dev.store"] == "" || strings.Count(files["purlin.dev.yaml"], "events.") != 1 {
		t.Errorf("the settings are\n%s\nand the files %v", files["purlin.dev.yaml"], slices.Sorted(maps.Keys(files)))
	}
	for _, all := range []map[string]string{files, written} {
		maps.DeleteFunc(all, func(name, _ string) bool { return filepath.Ext(name) != ".go" })
	}
	if !maps.Equal(files, written) {
		t.Errorf("the program is not that of one adoption: %v", slices.Sorted(maps.Keys(files)))
	}
}

func TestHalfOfAProjectIsCleared(t *testing.T) {
	t.Parallel()
	for _, own := range []string{"", "package main // mine\n"} {
		w := &world{t: t, dir: t.TempDir()}
		_, err := NewProject(w.dir)
		must(t, err)
		must(t, os.Remove(filepath.Join(w.dir, project.FileName)))
		w.write(unfinishedMark, "")
		if own != "" {
			w.write("main.go", own)
		}
		must(t, ClearUnfinished(w.dir))
		if files := w.files(); files["main.go"] != own || own == "" && len(files) != 2 { // the folder, and .gitignore
			t.Errorf("it leaves %v", slices.Sorted(maps.Keys(files)))
		}
	}
}
