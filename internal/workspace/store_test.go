package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
	"github.com/purlin-iac/purlin/internal/value"
)

// A stack goes through every kind of store and home again, and another project reads it in each.
func TestAStackMovesBetweenStores(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	bucket, home := gcstest.Start(t, gcstest.Options{}), filepath.Join(t.TempDir(), "state.db")
	open := func(project, location string) *Workspace {
		env := map[string]string{"PURLIN_STATE": location, "STORAGE_EMULATOR_HOST": bucket.URL()}
		w, err := Open(t.Context(), Options{Packages: builtin.Registry(), Stack: "prod",
			Embedded: &Embedded{Project: project}, Getenv: func(name string) string { return env[name] }})
		must(err)
		t.Cleanup(func() { must(w.Close()) })
		return w
	}
	w := open("network", home)
	must(w.Stack.Edit(t.Context(), "up", true, func(e *engine.Editor) error {
		meta := e.State().Meta
		meta.Outputs = value.Object{"range": value.String("10.0.0.0/8")}
		return e.Commit(state.Entry{Meta: &meta})
	}))
	want, err := w.Stack.Load(t.Context())
	must(err)

	for _, location := range []string{postgrestest.Start(t).URL(), "gs://" + gcstest.Bucket + "/team", home} {
		moved, to, err := w.Store.Migrate(t.Context(), location)
		must(err)
		if location == home {
			want.Serial += 3 // one for leaving, and two for coming back
		}
		if diff := cmp.Diff(want, moved, cmp.Comparer(func(a, b value.Value) bool { return a.String() == b.String() })); diff != "" {
			t.Errorf("in %s:\n%s", to, diff)
		}
		if _, err := w.Stack.Load(t.Context()); err == nil || !strings.Contains(err.Error(), "moved to "+state.Redact(location)+"\n") {
			t.Errorf("after the move to %s, the old store says %v", to, err)
		}
		w = open("network", location)
		reader := open("shop", location)
		if outputs, err := reader.Store.outputsOf(t.Context(), "network", "prod"); err != nil || outputs["range"].Text() != "10.0.0.0/8" {
			t.Errorf("in %s, another project reads %v and %v", to, outputs, err)
		}
		if _, err := reader.Store.outputsOf(t.Context(), "network", "dev"); err == nil || !strings.Contains(err.Error(), "it has network/prod") {
			t.Errorf("in %s, a missing stack gives %v", to, err)
		}
	}
}
