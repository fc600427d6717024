//go:build unix

package cache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestRemember(t *testing.T) {
	store, file := Cache(t.TempDir()), filepath.Join(t.TempDir(), "program")
	calls := 0
	expect := func(settledBy time.Time, want string, wantCalls int) {
		t.Helper()
		got, err := store.remember("key", []string{file}, settledBy, func() (string, error) {
			calls++
			content, err := os.ReadFile(file)
			return string(content), err
		})
		if got != want || calls != wantCalls || err != nil {
			t.Fatalf("got %q, %v after %d calls; want %q after %d", got, err, calls, want, wantCalls)
		}
	}
	// Both contents have one size, inode and modification time.
	write := func(content string) time.Time {
		if err := errors.Join(os.WriteFile(file, []byte(content), 0o600), os.Chtimes(file, time.Unix(1, 0), time.Unix(1, 0))); err != nil {
			t.Fatal(err)
		}
		_, changed, _ := identity(file)
		return changed
	}
	first := write("good")
	before, later := first.Add(-time.Second), first.Add(time.Hour)
	expect(before, "good", 1)
	expect(before, "good", 2) // too fresh to remember
	expect(later, "good", 3)
	expect(later, "good", 3)
	for write("evil").Equal(first) { // until the file system's clock has moved, as clockStep ensures outside tests
		time.Sleep(time.Millisecond)
	}
	expect(later, "evil", 4)
}
