//go:build unix

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/state"
)

// patience only bounds a test that would otherwise hang.
const patience = 3 * time.Minute

// withGoogle adds imports of generated packages, such as pubsub/v1, to a program.
func withGoogle(source, module string, packages ...string) string {
	for _, pkg := range packages {
		name, _, _ := strings.Cut(pkg, "/")
		source = strings.Replace(source, "import (", fmt.Sprintf(`import (%s "%s/gen/google/%s"; `, name, module, pkg), 1)
	}
	return source
}

// front stands before a project's emulator. Like a real service, and unlike the
// emulator, it carries a call through even if the caller dies.
type front struct {
	google  *emulator.Server
	hook    atomic.Pointer[hook]
	serving sync.RWMutex
}

// hook sees each call, which takes effect only if it calls serve.
type hook func(r *http.Request, serve func())

func (p *project) front() *front {
	f := &front{google: p.google}
	server := httptest.NewServer(f)
	p.t.Cleanup(server.Close)
	p.env["PURLIN_GOOGLE_ENDPOINT"] = server.URL
	return f
}

func (f *front) on(h hook) { f.hook.Store(&h) }

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	serve := func() {
		f.serving.RLock()
		defer f.serving.RUnlock()
		f.google.ServeHTTP(w, r.WithContext(context.WithoutCancel(r.Context())))
	}
	if h := f.hook.Load(); h != nil && *h != nil {
		(*h)(r, serve)
	} else {
		serve()
	}
}

// drain waits for the calls that are being served.
func (f *front) drain() {
	f.serving.Lock()
	defer f.serving.Unlock()
}

// holdWrite keeps back the reply to the next write until release is called. The
// write itself happens only if it lands. Reached is closed once it is held.
func (f *front) holdWrite(lands bool) (reached <-chan struct{}, release func()) {
	held, released := make(chan struct{}), make(chan struct{})
	var taken atomic.Bool
	f.on(func(r *http.Request, serve func()) {
		if r.Method == http.MethodGet || taken.Swap(true) {
			serve()
			return
		}
		if lands {
			serve()
		}
		close(held)
		select {
		case <-released:
		case <-r.Context().Done():
		}
	})
	return held, sync.OnceFunc(func() { close(released) })
}

// transcript is output that can be read while it is written.
type transcript struct {
	mu      sync.Mutex
	text    strings.Builder
	changed chan<- struct{}
}

func (w *transcript) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case w.changed <- struct{}{}:
	default:
	}
	return w.text.Write(data)
}

func (w *transcript) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text.String()
}

// background is a command that runs while the test goes on.
type background struct {
	p              *project
	cmd            *exec.Cmd
	stdout, stderr transcript
	changed, ended chan struct{}
}

func (p *project) launch(args ...string) *background {
	p.t.Helper()
	return p.launchCommand(p.command(args...))
}

func (p *project) launchCommand(cmd *exec.Cmd) *background {
	p.t.Helper()
	b := &background{p: p, cmd: cmd, changed: make(chan struct{}, 1), ended: make(chan struct{})}
	b.stdout.changed, b.stderr.changed = b.changed, b.changed
	cmd.Stdout, cmd.Stderr = &b.stdout, &b.stderr
	must(p.t, cmd.Start())
	go func() {
		_ = cmd.Wait() // wait reports the status
		close(b.ended)
	}()
	p.t.Cleanup(func() { b.kill() })
	return b
}

// printed waits until the command has printed a text n times, and is false if it ends first.
func (b *background) printed(text string, n int) bool {
	b.p.t.Helper()
	for ended := false; strings.Count(b.stdout.String()+b.stderr.String(), text) < n; {
		if ended {
			return false
		}
		ended = !b.reaches(b.changed)
	}
	return true
}

// reaches waits for an event, and is false if the command ends first.
func (b *background) reaches(event <-chan struct{}) bool {
	b.p.t.Helper()
	select {
	case <-event:
		return true
	case <-b.ended:
	case <-time.After(patience):
		b.p.t.Fatalf("%v hangs:\n%s%s", b.cmd.Args[1:], &b.stdout, &b.stderr)
	}
	return false
}

// expect fails the test if the command ended before the awaited moment.
func (b *background) expect(arrived bool) *background {
	b.p.t.Helper()
	if !arrived {
		b.p.t.Fatalf("%v ended too soon:\n%s%s", b.cmd.Args[1:], &b.stdout, &b.stderr)
	}
	return b
}

func (b *background) signal(signal os.Signal) {
	b.p.t.Helper()
	must(b.p.t, b.cmd.Process.Signal(signal))
}

// wait returns the result, whose status is killedStatus if a signal ended the command.
func (b *background) wait() result {
	b.p.t.Helper()
	b.reaches(nil)
	return result{b.p.t, b.stdout.String(), b.stderr.String(), b.cmd.ProcessState.ExitCode()}
}

const killedStatus = -1

func (b *background) kill() result {
	_ = b.cmd.Process.Kill() // it may have ended
	return b.wait()
}

// killAtWrite runs a command and kills it while its first write to Google is unanswered.
func (p *project) killAtWrite(f *front, lands bool, args ...string) result {
	p.t.Helper()
	reached, release := f.holdWrite(lands)
	defer release()
	b := p.launch(args...)
	return b.expect(b.reaches(reached)).kill()
}

const startEvent = `"type":"start"`

// killMidway kills an up once it has started so many steps. If by bad luck that leaves
// no intent open, it starts over.
func (p *project) killMidway(steps int, flags ...string) {
	p.t.Helper()
	for range 5 {
		b := p.launch(append([]string{"up", "--yes", "--json", "--parallel", "8"}, flags...)...)
		b.expect(b.printed(startEvent, steps)).kill()
		if len(p.stored(flags...).Intents) > 0 {
			return
		}
		p.ok(append([]string{"destroy", "--yes"}, flags...)...)
	}
	p.t.Fatal("no kill landed in a step")
}

// stored returns the stack's state, having checked its invariants.
func (p *project) stored(flags ...string) *state.Snapshot {
	p.t.Helper()
	snapshot, err := state.ParseExport([]byte(p.ok(append([]string{"state", "export"}, flags...)...).stdout))
	must(p.t, err)
	return snapshot
}

// holds checks how many objects and open intents the state has.
func (p *project) holds(objects, intents int, flags ...string) {
	p.t.Helper()
	snapshot, existing := p.stored(flags...), 0
	for _, record := range snapshot.Records {
		if record.Exists() {
			existing++
		}
	}
	if existing != objects || len(snapshot.Intents) != intents {
		p.t.Fatalf("the state has %d objects and %d open intents, want %d and %d", existing, len(snapshot.Intents), objects, intents)
	}
}

// counts checks how many objects a collection of the emulator has.
func (p *project) counts(collection string, want int) {
	p.t.Helper()
	if objects := p.objects(collection); len(objects) != want {
		p.t.Fatalf("there are %d %s, want %d: %v", len(objects), collection, want, objects)
	}
}
