package tofutest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Fault is a way for the lab provider to misbehave.
type Fault string

// These act before the call does anything.
const (
	Fail     Fault = "fail"     // an error at the attribute name, which quotes the password and the token
	Warn     Fault = "warn"     // a warning, and then the call goes on
	Crash    Fault = "crash"    // a panic
	Hang     Fault = "hang"     // no reply, ever, even after a stop
	Flood    Fault = "flood"    // megabytes of secrets on every output stream, and then the call goes on
	HoldBack Fault = "holdback" // waits until the fault is cleared
)

// These act after the call has done its work. The last four alter the state in the reply.
const (
	Hold         Fault = "hold"         // waits until the fault is cleared
	CrashAfter   Fault = "crashafter"   // a panic
	Partial      Fault = "partial"      // an error, with the state
	Lost         Fault = "lost"         // an error, with a null state
	Nonsense     Fault = "nonsense"     // bytes that are no value
	Unknown      Fault = "unknown"      // the id is unknown
	Inconsistent Fault = "inconsistent" // the name is not the one that was asked for
)

// World is the folder in which the lab provider keeps its objects. Give Dir as the provider's setting dir.
// Whatever the faults, the provider prints every secret that it gets on standard error, as Google's does.
type World struct {
	Dir string
	t   testing.TB
}

// NewWorld returns an empty one, which ends with the test.
func NewWorld(t testing.TB) *World { return &World{Dir: t.TempDir(), t: t} }

func (w *World) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *World) write(folder, name string, data []byte) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Join(w.Dir, folder), 0o755))
	w.must(os.WriteFile(filepath.Join(w.Dir, "next"), data, 0o600))
	w.must(os.Rename(filepath.Join(w.Dir, "next"), filepath.Join(w.Dir, folder, name)))
}

// Break sets a fault until Mend. A call is configure, upgrade, read, plan, create, update, delete, import or lookup.
// "create.a" is the create of the object named a alone.
func (w *World) Break(call string, fault Fault) { w.write("faults", call, []byte(fault)) }

// Mend clears the fault that Break set.
func (w *World) Mend(call string) { w.must(os.Remove(filepath.Join(w.Dir, "faults", call))) }

// Objects returns the attributes of every object by its id, write-only ones too.
func (w *World) Objects() map[string]map[string]any {
	w.t.Helper()
	files, _ := filepath.Glob(filepath.Join(w.Dir, "objects", "*.json"))
	objects := map[string]map[string]any{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if os.IsNotExist(err) {
			continue
		}
		w.must(err)
		var object map[string]any
		w.must(json.Unmarshal(data, &object))
		objects[strings.TrimSuffix(filepath.Base(file), ".json")] = object
	}
	return objects
}

// Put makes or replaces an object behind the engine's back. Attributes that it leaves out are null.
func (w *World) Put(id string, object map[string]any) {
	w.t.Helper()
	data, err := json.Marshal(object)
	w.must(err)
	w.write("objects", id+".json", data)
}

// Remove deletes an object behind the engine's back.
func (w *World) Remove(id string) { w.must(os.Remove(filepath.Join(w.Dir, "objects", id+".json"))) }

// Calls returns the calls that have begun, in order, each as in "create a". An import has the id in place of the name.
func (w *World) Calls() []string { return w.lines("calls") }

// Environment returns the variables of the provider that was last configured, as NAME=value.
func (w *World) Environment() []string { return w.lines("environment") }

// Processes returns the process id of every provider that has been configured.
func (w *World) Processes() []string { return w.lines("processes") }

func (w *World) lines(file string) []string {
	w.t.Helper()
	data, err := os.ReadFile(filepath.Join(w.Dir, file))
	if !os.IsNotExist(err) {
		w.must(err)
	}
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}
