package gen

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// machine adds types with descriptions of our own, or has no network and an empty cache.
type machine struct {
	online bool
	said   string
}

func (m *machine) add(t *testing.T, dir string, req AddRequest, types ...string) error {
	req.Packages, req.Dir, req.Module, req.Types = builtin.Registry(), dir, "example", types
	req.Notice = func(text string) { m.said += text }
	for _, pkg := range []string{schema.Google, schema.Kubernetes} {
		req.Packages.Find(pkg).Types.Prose = func(_ context.Context, module string, _ gomodule.Options) (*schema.API, error) {
			if !m.online {
				return nil, fmt.Errorf("the module %w", gomodule.ErrUnavailable)
			}
			api := must(catalog.Load(pkg, module)).WithDocs(nil)
			for _, object := range api.Objects {
				for i := range object.Fields {
					object.Fields[i].Doc = "Some words."
				}
			}
			return api, nil
		}
	}
	_, err := Add(t.Context(), req)
	return err
}

func (m *machine) mustAdd(t *testing.T, dir string, req AddRequest, types ...string) map[string]string {
	t.Helper()
	if err := m.add(t, dir, req, types...); err != nil {
		t.Fatal(err)
	}
	return snapshot(t, dir)
}

const topicSource = "gen/google/pubsub/v1/" + sourceFile

func TestTheSameTypesGiveTheSameBytes(t *testing.T) {
	types := []string{
		"pubsub/v1:Topic", "apps/v1:Deployment", "run/v2:Service", "core/v1:ConfigMap", "pubsub/v1:TopicIamMember", "run/v2:Job", "core/v1:Pod",
	}
	online := &machine{online: true}
	want := online.mustAdd(t, t.TempDir(), AddRequest{}, types...)
	if !strings.Contains(want[topicSource], "// Some words.") {
		t.Fatal("there are no descriptions")
	}
	for range 2 {
		dir := t.TempDir()
		got := (&machine{}).mustAdd(t, dir, AddRequest{Starter: true}, types[0])
		for _, token := range types[1:] {
			for name, text := range got {
				if text != "" {
					write(t, filepath.Join(dir, name), strings.ReplaceAll(text, "\n", "\r\n"))
				}
			}
			got = online.mustAdd(t, dir, AddRequest{}, token)
			for name, text := range got {
				got[name] = strings.ReplaceAll(text, "\r\n", "\n") // as git would commit it
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("in the order %v:\n%s", types, diff)
		}
		slices.Reverse(types)
	}
}

func TestLaterRunsKeepToTheFirst(t *testing.T) {
	online, offline, dir := &machine{online: true}, &machine{}, t.TempDir()
	facts := offline.mustAdd(t, dir, AddRequest{}, "pubsub/v1:Topic")
	if !strings.Contains(offline.said, "offline") {
		t.Errorf("it said %q", offline.said)
	}
	if !cmp.Equal(facts, online.mustAdd(t, dir, AddRequest{}, "pubsub/v1:Topic")) {
		t.Error("a machine that is online changed the code")
	}
	wantError(t, offline.add(t, dir, AddRequest{Describe: true}), "nothing was changed")

	described := online.mustAdd(t, dir, AddRequest{Describe: true})
	if !cmp.Equal(described, online.mustAdd(t, t.TempDir(), AddRequest{}, "pubsub/v1:Topic")) {
		t.Error("to switch gives other code than to start with descriptions")
	}
	wantError(t, offline.add(t, dir, AddRequest{}, "core/v1:Secret"), "purlin add --facts-only")
	if !cmp.Equal(described, offline.mustAdd(t, dir, AddRequest{})) {
		t.Error("a failed add, or writing the code afresh, changed it")
	}

	offline.mustAdd(t, dir, AddRequest{FactsOnly: true})
	if online.mustAdd(t, dir, AddRequest{}, "pubsub/v1:Topic")[topicSource] != facts[topicSource] {
		t.Error("facts only did not last")
	}
}

func TestAFolderWithNoRecordIsTakenForWhatItIs(t *testing.T) {
	for _, hadProse := range []bool{false, true} {
		dir := t.TempDir()
		want := (&machine{online: hadProse}).mustAdd(t, dir, AddRequest{}, "pubsub/v1:Topic")
		if err := os.Remove(filepath.Join(dir, Folder, choicesFile)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, (&machine{online: true}).mustAdd(t, dir, AddRequest{}, "pubsub/v1:Topic")); diff != "" {
			t.Errorf("with prose %v:\n%s", hadProse, diff)
		}
	}
}

func TestABadRecordIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"format":2,"descriptions":{}}`: "upgrade Purlin", `{"format":1,"descriptions":"yes"}`: "must be one of", "<<<<<<<": "damaged",
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, Folder, choicesFile), text)
		wantError(t, (&machine{}).add(t, dir, AddRequest{}, "pubsub/v1:Topic"), want)
	}
}

func TestARecordOfFormat1Opens(t *testing.T) {
	if got, err := readDescriptions("testdata/format1", nil, packages); got != suppliedDescriptions || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
