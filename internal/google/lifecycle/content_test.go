package lifecycle_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	bucketObject = "storage/v1:BucketObject"
	fromFile     = `{"bucket":"site","name":"big","contentFile":"big.bin"}`
	objectPath   = "/storage.googleapis.com/storage/v1/b/site/o"
)

func long(letter string) string { return strings.Repeat(letter, 100_000) }

func newSite(t *testing.T) *world {
	w := newParents(t)
	w.options.Dir = t.TempDir()
	w.restart()
	w.writeFile(long("a"))
	return w
}

func (w *world) writeFile(text string) {
	w.must(os.WriteFile(filepath.Join(w.options.Dir, "big.bin"), []byte(text), 0o600))
}

// each gives the inputs of an object by each argument.
func (w *world) each(text string) map[string]string {
	w.writeFile(text)
	return map[string]string{
		"contentFile":  fromFile,
		"content":      fmt.Sprintf(`{"bucket":"site","name":"big","content":%q}`, text),
		"contentBytes": fmt.Sprintf(`{"bucket":"site","name":"big","contentBytes":%q}`, base64.StdEncoding.EncodeToString([]byte(text))),
	}
}

func (w *world) planUpdate(stored provider.Stored, m provider.Mutation) (provider.Mutation, provider.Plan) {
	w.t.Helper()
	live, err := w.Read(w.t.Context(), stored)
	w.must(err)
	plan, err := w.Plan(w.t.Context(), provider.PlanRequest{URN: m.URN, Old: live, New: m.New})
	w.must(err)
	m.Old, m.Changes = live, plan.Changes
	return m, plan
}

func (w *world) wantSmall(things ...any) {
	w.t.Helper()
	for _, thing := range things {
		text, err := json.Marshal(thing)
		if w.must(err); len(text) > 4000 {
			w.t.Errorf("a %T takes %d bytes", thing, len(text))
		}
	}
}

func TestLongContentIsKeptAsAFingerprint(t *testing.T) {
	for _, arg := range []string{"content", "contentBytes", "contentFile"} {
		w := newSite(t)
		stored := w.create(w.declare(bucketObject, "x", w.each(long("a"))[arg]))
		for other, inputs := range w.each(long("a")) {
			if _, plan := w.planUpdate(stored, w.declare(bucketObject, "x", inputs)); len(plan.Changes) > 0 {
				t.Errorf("from %s to the same %s: %v", arg, other, plan.Changes)
			}
		}
		next := w.each(long("bc"))[arg]
		m, plan := w.planUpdate(stored, w.declare(bucketObject, "x", next))
		updated, err := w.Update(t.Context(), m)
		w.must(err)
		w.wantSmall(stored, plan, m.New, updated)
		if size := w.ask("GET", objectPath+"/big", "").Get("size").Text(); size != "200000" || len(plan.Changes) != 1 {
			t.Errorf("%s: the object has %s bytes after %v", arg, size, plan.Changes)
		}
		if given := w.tree(next); !value.Equal(provider.WithoutFingerprints(updated.Outputs, given)[arg], given[arg]) {
			t.Errorf("%s: the program does not get its input back", arg)
		}
		w.ask("POST", "/storage.googleapis.com/upload/storage/v1/b/site/o?name=big", "theirs")
		if diff, _ := w.drift(provider.Stored{URN: m.URN, Object: updated}); len(diff.Changes) != 1 {
			t.Errorf("%s: the drift is %v", arg, diff.Changes)
		}
	}
}

func TestContentThatStateHoldsWholePlansNothing(t *testing.T) {
	w := newSite(t)
	inputs := w.each(long("a"))["content"]
	stored := w.create(w.declare(bucketObject, "x", inputs))
	stored.Object.Inputs["content"], stored.Object.Outputs["content"] = value.String(long("a")), value.String(long("a"))
	if _, plan := w.planUpdate(stored, w.declare(bucketObject, "x", inputs)); len(plan.Changes) > 0 {
		t.Errorf("there are %d changes", len(plan.Changes))
	}
	_, plan := w.planUpdate(stored, w.declare(bucketObject, "x", w.each(long("b"))["content"]))
	if w.wantSmall(plan); len(plan.Changes) != 1 {
		t.Errorf("there are %d changes", len(plan.Changes))
	}
}

func TestFingerprintOfASecretIsSecret(t *testing.T) {
	w := newSite(t)
	for arg, text := range w.each(long("a")) {
		inputs := w.tree(text)
		inputs[arg], inputs["name"] = inputs[arg].Secret(), value.String(arg)
		checked, err := w.Check(t.Context(), provider.CheckRequest{URN: address(bucketObject, "x"), Inputs: inputs})
		w.must(err)
		made := w.create(provider.Mutation{URN: address(bucketObject, "x"), New: &checked.Object, Tracker: new(tracker)}).Object
		out := made.Outputs
		for _, v := range []value.Value{checked.Inputs[arg], made.Inputs[arg], out[arg], out["md5Hash"], out["crc32c"]} {
			if !v.IsSecret() {
				t.Errorf("%s: %s is not secret", arg, v)
			}
		}
		if private := string(made.Private.Value().JSON()); strings.Contains(private, made.Outputs["crc32c"].Text()) {
			t.Errorf("%s: the private part is %s", arg, private)
		}
	}
}

func TestFileThatChangesAfterItsCheckIsNotUploaded(t *testing.T) {
	for _, text := range []string{long("b"), long("a") + "more", "less"} {
		w := newSite(t)
		m := w.declare(bucketObject, "x", fromFile)
		w.writeFile(text)
		if _, err := w.Create(t.Context(), m); !isKnown(err) || !strings.Contains(err.Error(), "has changed since the plan") {
			t.Errorf("got %v", err)
		}
		if items := w.ask("GET", objectPath, "").Get("items").Items(); len(items) > 0 {
			t.Errorf("the bucket has %v", items)
		}
	}
}

func TestInterruptedUploadIsSettledByItsFingerprint(t *testing.T) {
	for _, fault := range []emulator.Fault{{Method: "*.objects.insert", LoseReply: true}, {Method: "*.objects.insert", Status: 503}} {
		w := newSite(t)
		object, err := w.interrupted(w.declare(bucketObject, "x", fromFile), fault)
		exists := len(w.ask("GET", objectPath, "").Get("items").Items()) == 1
		if w.must(err); exists != fault.LoseReply || (object != nil) != exists {
			t.Errorf("%+v: recovered %v; it exists: %t", fault, object, exists)
		}
	}
}

func TestIgnoredFingerprintNeedsNoFile(t *testing.T) {
	w := newSite(t)
	stored := w.create(w.declare(bucketObject, "x", fromFile))
	w.must(os.Remove(filepath.Join(w.options.Dir, "big.bin")))
	checked, err := w.Check(t.Context(), provider.CheckRequest{URN: stored.URN, Inputs: stored.Object.Inputs, Old: &stored.Object})
	if w.must(err); !value.Equal(checked.Inputs.Value(), stored.Object.Inputs.Value()) {
		t.Errorf("the inputs are %v", checked.Inputs)
	}
	_, err = w.Check(t.Context(), provider.CheckRequest{URN: stored.URN, Inputs: w.tree(fromFile)})
	if !strings.Contains(fmt.Sprint(err), "big.bin") {
		t.Errorf("got %v", err)
	}
}

func TestListOfObjectsShowsOverwrittenContent(t *testing.T) {
	w := newSite(t)
	var stored []provider.Stored
	for i := range 8 {
		stored = append(stored, w.create(w.declare(bucketObject, "x", fmt.Sprintf(`{"bucket":"site","name":"a b/%d","content":"ours"}`, i))))
	}
	w.ask("POST", "/storage.googleapis.com/upload/storage/v1/b/site/o?name=a+b/3", "theirs")
	w.google.ClearRequests()
	for i, result := range w.Provider.(provider.BulkReader).ReadAll(t.Context(), stored) {
		if content := result.Object.Inputs["content"].Text(); (content == "ours") == (i == 3) {
			t.Errorf("object %d has %q", i, content)
		}
	}
	if w.calls() != 2 { // a list, and a read that confirms the difference
		t.Errorf("it took %d calls", w.calls())
	}
}
