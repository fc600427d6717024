package limits

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"
)

const (
	jobVariable = "LIMITS_JOB"
	mib         = 1 << 20
	// cpuSeconds is the real cap on time, since a busy machine does not use it up.
	cpuSeconds = 120
	deadline   = 15 * time.Minute
)

// job is what a child does: one reader, on one file, with so many bytes of memory.
type job struct {
	Reader, Path string
	Memory       uint64
}

type outcome struct {
	Err       string
	Allocated uint64
	CPU       time.Duration
}

func TestMain(m *testing.M) {
	text := os.Getenv(jobVariable)
	if text == "" {
		os.Exit(m.Run())
	}
	var j job
	if err := errors.Join(json.Unmarshal([]byte(text), &j), confine(j.Memory)); err != nil {
		panic(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(j.do()); err != nil {
		panic(err)
	}
}

// confine counts memory from now on, as Go reserves much address space at its start.
func confine(memory uint64) error {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return err
	}
	memory += pages * uint64(os.Getpagesize())
	return errors.Join(syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: memory, Max: memory}),
		syscall.Setrlimit(syscall.RLIMIT_CPU, &syscall.Rlimit{Cur: cpuSeconds, Max: cpuSeconds}))
}

func (j job) do() (o outcome) {
	if err := readers()[j.Reader].read(j.Path); err != nil {
		o.Err = fmt.Sprintf("%.600s", err)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	o.Allocated = stats.TotalAlloc
	return o
}

// run fails if the child dies, as it does at either cap.
func (j job) run(ctx context.Context) (o outcome, err error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	text, _ := json.Marshal(j)
	cmd := exec.CommandContext(ctx, os.Args[0])
	// Each thread takes address space too, in Go and in the C library.
	cmd.Env = []string{jobVariable + "=" + string(text), "GOMAXPROCS=2", "MALLOC_ARENA_MAX=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		return o, fmt.Errorf("with %d MiB and %d s, the child ended with %w: %.300s", j.Memory/mib, cpuSeconds, err, out)
	}
	err = json.Unmarshal(out, &o)
	o.CPU = cmd.ProcessState.UserTime()
	return o, err
}
