// Package measure is what the benchmarks share: timing a command, watching the
// memory of its whole process tree, and comparing two series of runs as a ratio
// with its spread. It knows nothing of what is measured.
package measure

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Suite measures a group of rows. It fails if a tool did not do its work.
type Suite func(ctx context.Context, s Setup) ([]Row, error)

// Setup is what every suite is given.
type Setup struct {
	Root   string // the checkout
	Purlin string // the purlin binary, built from it
	Dir    string // an empty folder of the suite's own
	Runs   int    // how often to repeat each measurement
	// Logf reports progress, and figures that are in no row.
	Logf func(format string, args ...any)
}

// Usage is what one command took, its children included.
type Usage struct {
	Wall, CPU time.Duration
	// Peak is the most memory that the processes held at once, in bytes. Only Watch sets it.
	Peak   int64
	Stdout []byte
}

// Time runs a command, which must succeed.
func Time(cmd *exec.Cmd) (Usage, error) {
	return run(cmd, func(int) func() int64 { return func() int64 { return 0 } })
}

// Watch is Time with the peak of memory. Watching takes CPU, so times are better taken apart.
func Watch(cmd *exec.Cmd) (Usage, error) { return WatchEvery(5*time.Millisecond, cmd) }

// WatchEvery is Watch with a chosen time between samples. A long one costs little and may miss a brief peak.
func WatchEvery(interval time.Duration, cmd *exec.Cmd) (Usage, error) {
	usage, err := run(cmd, func(pid int) func() int64 { return watchTree(pid, interval) })
	if err == nil && usage.Peak == 0 {
		err = fmt.Errorf("the memory of %s could not be read: that needs Linux's /proc", cmd.Path)
	}
	return usage, err
}

func run(cmd *exec.Cmd, watch func(pid int) (stop func() int64)) (Usage, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Usage{}, err
	}
	stop := watch(cmd.Process.Pid)
	err := cmd.Wait()
	wall := time.Since(start)
	peak := stop()
	if err != nil {
		return Usage{}, fmt.Errorf("%s: %w\n%s%s", cmd, err, tail(stdout.Bytes()), tail(stderr.Bytes()))
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return Usage{Wall: wall, CPU: cpu, Peak: peak, Stdout: stdout.Bytes()}, nil
}

func tail(output []byte) []byte { return output[max(0, len(output)-2000):] }

// Environ returns this process's environment with the given NAME=value entries,
// and without any credentials or settings that could lead a tool to a real service.
func Environ(entries ...string) []string {
	ambient := []string{"GOOGLE_", "GCLOUD_", "CLOUDSDK_", "PURLIN_", "KUBE", "TF_", "TOFU_", "OTEL_", "PULUMI_"}
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc(ambient, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	return append(kept, entries...)
}
