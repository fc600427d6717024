package emulator_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func journal(t *testing.T, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "journal"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDataOutlivesTheProcess(t *testing.T) {
	dir, create := t.TempDir(), "POST "+zone+"/reservations?requestId=7b0f1f5e-6d0c-4a53-9f0b-0c6f6f0a1b2c"
	c := start(t, emulator.Options{DataDir: dir, OpTime: time.Hour})
	op := c.send(create, reservation("r", "'description':'canary',")).ok()
	c.send("POST "+deployments, "{'name':'d',"+target(logsConfig)+"}").ok()
	if _, err := emulator.New(emulator.Options{DataDir: dir}); !errors.Is(err, emulator.ErrInUse) {
		t.Errorf("a second emulator got %v, want ErrInUse", err)
	}

	// A copy taken without Close is what a kill would leave.
	left, data := t.TempDir(), journal(t, dir)
	if err := os.WriteFile(filepath.Join(left, "journal"), data, 0o600); err != nil || strings.Contains(string(data), "canary") {
		t.Fatalf("the journal cannot be copied (%v), or holds a value in clear", err)
	}
	c = start(t, emulator.Options{DataDir: left})
	c.send(create, reservation("r", "")).ok().has("name", op.text("name"), "status", "RUNNING")
	c.now = c.now.Add(time.Hour)
	c.poll(op).has("status", "DONE")
	c.holds("r d logs")
}

func TestCostFollowsTheChange(t *testing.T) {
	dir := t.TempDir()
	c := start(t, emulator.Options{DataDir: dir})
	add := func(i int) {
		c.send(fmt.Sprintf("PUT /pubsub.googleapis.com/v1/projects/acme/topics/t%05d", i), "{}").ok()
	}
	next := 0
	cost := func() (allocations float64, written int) {
		before := len(journal(t, dir))
		allocations = testing.AllocsPerRun(50, func() {
			next++
			add(next)
			c.get("/pubsub.googleapis.com/v1/projects/acme/topics?pageSize=1")
		})
		return allocations, len(journal(t, dir)) - before
	}
	fewAllocations, fewWritten := cost()
	for next < 10_000 {
		next++
		add(next)
	}
	if allocations, written := cost(); allocations > 1.5*fewAllocations || written > fewWritten*3/2 {
		t.Errorf("at 10,000 objects the same calls took %v allocations and %d bytes, against %v and %d", allocations, written,
			fewAllocations, fewWritten)
	}
}

func BenchmarkCreateReservation(b *testing.B) {
	c := start(b, emulator.Options{DataDir: b.TempDir()})
	for i := 0; b.Loop(); i++ {
		c.done("POST "+zone+"/reservations", reservation(fmt.Sprint("r", i), ""))
	}
}

func BenchmarkOpenWith10000Objects(b *testing.B) {
	options := emulator.Options{DataDir: b.TempDir()}
	c := start(b, options)
	for i := range 10_000 {
		c.done("POST "+zone+"/reservations", reservation(fmt.Sprint("r", i), ""))
	}
	c.Close()
	for b.Loop() {
		start(b, options).Close()
	}
}
