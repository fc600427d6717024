//go:build unix

package plugin_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// killedRun is a command whose whole process group was killed during or after a write.
type killedRun struct {
	dir          string
	sent, unsent provider.Mutation
	traces
}

// killWhen kills the command once a file exists in its folder.
func killWhen(t *testing.T, dir, file string) killedRun {
	t.Helper()
	cmd := exec.Command(os.Args[0], "command", dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Stdout, cmd.Stderr = new(bytes.Buffer), new(bytes.Buffer) // Wait hangs if a keeper holds these open
	must(t, cmd.Start())
	eventually(t, file+" exists", func() bool { return exists(dir, file) })
	must(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	wantError(t, cmd.Wait(), "killed")
	text, err := os.ReadFile(filepath.Join(dir, "intents"))
	must(t, err)
	var intents []provider.Mutation
	must(t, json.Unmarshal(text, &intents))
	return killedRun{dir: dir, sent: intents[0], unsent: intents[1], traces: tracesIn(t, dir)}
}

func openGate(dir string) { check(os.WriteFile(filepath.Join(dir, "gate"), nil, 0o600)) }

func (r killedRun) log() string {
	return filepath.Join(r.dir, "replies", r.sent.Progress["replyLog"].Text())
}

func wantFate(t *testing.T, p *plugin.Plugin, m provider.Mutation, want plugin.Fate) {
	t.Helper()
	fate, reply, err := p.Await(t.Context(), m)
	if err != nil || fate != want {
		t.Fatalf("%s: got fate %d and %v, want %d", m.RequestID, fate, err, want)
	}
	if fate != plugin.Replied {
		return
	}
	if !bytes.HasSuffix(reply, []byte("hunter2")) {
		t.Fatalf("the stored reply is %q", reply)
	}
}

func TestAWriteOutlivesItsCommand(t *testing.T) {
	t.Parallel()
	run := killWhen(t, t.TempDir(), "begun")
	must(t, syscall.Kill(run.keeper, syscall.SIGTERM))
	opts := options(run.dir)
	opts.Notice = func(string) { openGate(run.dir) } // so the write ends only if the next run says that it waits
	next := start(t, opts)
	wantFate(t, next, run.unsent, plugin.NeverSent)
	wantFate(t, next, run.sent, plugin.Replied)
	eventually(t, "the keeper has left", run.gone)

	stored, err := os.ReadFile(run.log())
	must(t, err)
	for _, word := range bytes.Fields(stored) {
		decoded, _ := base64.StdEncoding.DecodeString(string(word))
		if bytes.Contains(append(decoded, word...), []byte("hunter2")) || string(word) == run.sent.Progress["replyKey"].Text() {
			t.Errorf("the log gives the reply away: %s", stored)
		}
	}
	wantFate(t, start(t, options(t.TempDir())), run.sent, plugin.Elsewhere)

	next.Release([]value.Object{run.unsent.Progress})
	wantFate(t, next, run.sent, plugin.Replied)
	next.Release(nil)
	if exists(run.log()) {
		t.Error("the log is kept with no intent open")
	}
}

func TestAReplyThatArrivedSurvivesAKill(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	openGate(dir)
	run := killWhen(t, dir, "replied")
	eventually(t, "the keeper has left", run.gone)
	next := start(t, options(dir))
	wantFate(t, next, run.sent, plugin.Replied)

	stored, err := os.ReadFile(run.log())
	must(t, err)
	rewrite := func(text []byte) { must(t, os.WriteFile(run.log(), text, 0o600)) }
	rewrite(stored[:len(stored)-20]) // as after a power cut
	wantFate(t, next, run.sent, plugin.Lost)
	wantFate(t, next, run.unsent, plugin.Lost)
	rewrite(bytes.Replace(stored, []byte("reply sent "), []byte("reply sent AAAA"), 1))
	wantFate(t, next, run.sent, plugin.Lost)
	rewrite(bytes.Replace(stored, []byte("replies 1"), []byte("replies 2"), 1))
	_, _, err = next.Await(t.Context(), run.sent)
	wantError(t, err, "a later Purlin")
}

func TestAWriteIsLostWithItsPlugin(t *testing.T) {
	t.Parallel()
	run := killWhen(t, t.TempDir(), "begun")
	must(t, syscall.Kill(run.plugin, syscall.SIGKILL))
	next := start(t, options(run.dir))
	wantFate(t, next, run.sent, plugin.Lost)
	wantFate(t, next, run.unsent, plugin.NeverSent)
	eventually(t, "the keeper has left", run.gone)
}

func TestAWriteGoesOnWhenItsCallerStopsWaiting(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := start(t, options(dir))
	left, m := tracesIn(t, dir), prepare(p, "a")
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := write(ctx, p, m, "Gated", "hunter2"); !errors.Is(err, context.DeadlineExceeded) || plugin.Unsent(err) {
		t.Fatalf("got %v", err)
	}
	p.Release([]value.Object{m.Progress})
	must(t, p.Close())
	openGate(dir)
	wantFate(t, start(t, options(dir)), m, plugin.Replied)
	eventually(t, "the keeper has left", left.gone)
}

func TestAWriteThatNeverEndsIsGivenUp(t *testing.T) {
	t.Parallel()
	opts := options(t.TempDir())
	opts.Timeout = 2 * time.Second
	p := start(t, opts)
	left, m := tracesIn(t, opts.Dir), prepare(p, "a")
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := write(ctx, p, m, "Gated", "")
	wantError(t, err, "deadline exceeded")
	must(t, p.Close())
	wantFate(t, start(t, options(opts.Dir)), m, plugin.Lost)
	eventually(t, "the keeper has left", left.gone)
}

func TestALogOfFormat1(t *testing.T) {
	t.Parallel()
	opts := options(t.TempDir())
	opts.Replies, opts.ReadOnly = "testdata/format1", true
	p := start(t, opts)
	progress := value.Object{
		"replyLog": value.String("7b0f6f0e-3c57-4a0b-9d53-0c1f4c2a8e11"), "replyKey": value.String(strings.Repeat("0", 64)),
	}
	for id, fate := range map[string]plugin.Fate{"sent": plugin.Replied, "failed": plugin.Lost, "unsent": plugin.NeverSent} {
		wantFate(t, p, provider.Mutation{RequestID: id, Progress: progress}, fate)
	}
}

func TestOldLogsAreRemoved(t *testing.T) {
	t.Parallel()
	opts := options(t.TempDir())
	must(t, os.Mkdir(opts.Replies, 0o700))
	old, recent := uuid.NewString(), uuid.NewString()
	for name, days := range map[string]int{old: 31, recent: 29, "notes.txt": 31} {
		path, then := filepath.Join(opts.Replies, name), time.Now().AddDate(0, 0, -days)
		must(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, then, then)))
	}
	start(t, opts)
	if exists(opts.Replies, old) || !exists(opts.Replies, recent) || !exists(opts.Replies, "notes.txt") {
		t.Error("the wrong files were removed")
	}
}
