//go:build unix

package plugin_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin"
)

func TestAPluginAnswersAndLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	deep := filepath.Join(dir, strings.Repeat("long", 30))
	must(t, os.Mkdir(deep, 0o700))
	t.Setenv("TMPDIR", deep)
	hidden := []string{"PURLIN_KEY", "PURLIN_KEY_FILE", "PURLIN_PASSPHRASE", "PURLIN_STATE", "PULUMI_CONFIG_PASSPHRASE", "TF_LOG_PATH"}
	for _, name := range hidden {
		t.Setenv(name, "hunter2")
	}
	t.Setenv("ACME_TOKEN", "its own")
	opts := options(dir)
	opts.Env = []string{"PURLIN_NEW_PASSPHRASE=hunter2"}
	p := start(t, opts)
	left := tracesIn(t, dir)

	if info, err := os.Stat(left.folder); err != nil || info.Mode().Perm() != 0o700 || p.Protocol() != 6 {
		t.Errorf("got protocol %d, and the socket's folder %v, %v", p.Protocol(), info, err)
	}
	env, err := call(t.Context(), p, "Env", "")
	if err != nil || strings.Contains(env, "hunter2") || strings.Contains(env, "PURLIN_") || !strings.Contains(env, "ACME_TOKEN=its own") {
		t.Errorf("the environment has too much or too little; error: %v", err)
	}
	large := strings.Repeat("x", 6<<20)
	if got, err := call(t.Context(), p, "Chatter", large); err != nil || got != large {
		t.Errorf("a large question: %v", err)
	}
	if got, err := write(t.Context(), p, prepare(p, "a"), "Echo", large); err != nil || got != large {
		t.Errorf("a large write: %v", err)
	}
	p.Release(nil)
	must(t, p.Close())
	if logs, _ := os.ReadDir(filepath.Join(dir, "replies")); !left.gone() || len(logs) > 0 {
		t.Errorf("something is left of %+v, or the logs %v", left, logs)
	}
}

func TestABadStartIsOneClearError(t *testing.T) {
	t.Parallel()
	for handshake, want := range map[string]string{
		"exit":                            "ended before its handshake (exit status 3)",
		"hunter2":                         "no handshake within 2s",
		"1|4|unix|/hunter2|grpc|":         "speaks protocol 4",
		"1|5|unix|/hunter2|netrpc|":       "does not speak gRPC",
		"1|hunter2|unix|/x|grpc|":         "makes no sense",
		"1|5|unix|/x|grpc|hunter2":        "makes no sense",
		"1|5|tcp|127.0.0.1:0|grpc|":       "where others could call it",
		"1|5|tcp|0.0.0.0:0|grpc|aGVsbG8h": "where others could call it",
	} {
		opts := options(t.TempDir())
		opts.Args[1] = handshake
		if handshake == "hunter2" {
			opts.Timeout = 2 * time.Second
		}
		_, err := plugin.Start(t.Context(), opts)
		wantError(t, err, want)
		if logs, _ := os.ReadDir(opts.Replies); !tracesIn(t, opts.Dir).gone() || len(logs) > 0 {
			t.Errorf("%s: something is left behind", handshake)
		}
	}
	opts := options(t.TempDir())
	opts.Path = filepath.Join(opts.Dir, "missing")
	_, err := plugin.Start(t.Context(), opts)
	wantError(t, err, "acme/fake did not start")
}

func TestAFailedPluginGivesEveryCallTheSameError(t *testing.T) {
	t.Parallel()
	freezePlugin := func(tr traces) error { return syscall.Kill(tr.plugin, syscall.SIGSTOP) }
	killKeeper := func(tr traces) error { return syscall.Kill(tr.keeper, syscall.SIGKILL) }
	for name, tc := range map[string]struct {
		method  string
		isWrite bool
		before  func(traces) error
		want    string
	}{
		"crash":               {method: "Crash", want: "crashed (exit status 2)"},
		"crash in a write":    {method: "Crash", isWrite: true, want: "crashed (exit status 2)"},
		"nonsense":            {method: "Nonsense", want: "not in its protocol"},
		"nonsense in a write": {method: "Nonsense", isWrite: true, want: "not in its protocol"},
		"hang":                {method: "Gated", want: "no answer within 2s"},
		"frozen in a write":   {method: "Gated", isWrite: true, before: freezePlugin, want: "no sign of life"},
		"keeper killed":       {method: "Gated", before: killKeeper, want: "watched over it was killed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			opts := options(t.TempDir())
			if tc.method == "Gated" {
				opts.Timeout = 2 * time.Second
			}
			p := start(t, opts)
			left := tracesIn(t, opts.Dir)
			ctx := t.Context()
			var err error
			if tc.isWrite {
				ctx, err = p.Keep(ctx, prepare(p, "a"))
				must(t, err)
			}
			if tc.before != nil {
				must(t, tc.before(left))
			}
			_, err = call(ctx, p, tc.method, "")
			wantError(t, err, tc.want)
			if plugin.Unsent(err) || diag.Next(err) == "" {
				t.Errorf("%v counts as unsent, or has no next step", err)
			}
			_, asked := call(t.Context(), p, "Echo", "")
			_, written := write(t.Context(), p, prepare(p, "b"), "Echo", "")
			if !errors.Is(asked, err) || !errors.Is(written, err) || !plugin.Unsent(written) {
				t.Errorf("later calls got %v and %v", asked, written)
			}
			must(t, p.Close())
			eventually(t, "nothing is left", left.gone)
		})
	}
}

func TestAnInterruptedStartLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	opts := options(t.TempDir())
	opts.Args[1] = "silence"
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil {
			if text, _ := os.ReadFile(filepath.Join(opts.Dir, "traces")); len(text) > 0 {
				return
			}
			time.Sleep(5 * time.Millisecond)
		}
	}()
	if _, err := plugin.Start(ctx, opts); !errors.Is(err, context.Canceled) || !tracesIn(t, opts.Dir).gone() {
		t.Errorf("got %v, or something is left", err)
	}
}

func TestTheTimeoutSettingIsChecked(t *testing.T) {
	t.Setenv("PURLIN_PLUGIN_TIMEOUT", "30")
	_, err := plugin.Start(t.Context(), options(t.TempDir()))
	wantError(t, err, `PURLIN_PLUGIN_TIMEOUT: "30" is no length of time`)
}
