package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyASmallHeapIsSpared(t *testing.T) {
	for liveMB, want := range map[uint64]int{0: 800, 1: 800, 4: 700, 8: 300, 16: 150, 32: 75, 100: 50, 100_000: 100} {
		if got := gcPercent(liveMB << 20); got != want {
			t.Errorf("with %d MB live: got %d%%, want %d%%", liveMB, got, want)
		}
	}
}

const bucketsProgram = `package main

import (
	"fmt"

	"github.com/purlin-iac/purlin"

	storage "shop/gen/google/storage/v1"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		for i := range %d {
			if _, err := storage.NewBucket(ctx, fmt.Sprint("bucket", i), nil); err != nil {
				return err
			}
		}
		return nil
	})
}
`

// BenchmarkSmallHeap says what spareSmallHeap gains on a plan with no changes. It reports the CPU
// time of the whole command, with the go build that it starts, since other load disturbs that little.
//
//	go test ./internal/cli -run '^$' -bench SmallHeap -benchtime 30x
func BenchmarkSmallHeap(b *testing.B) {
	for _, buckets := range []int{1, 1000} {
		b.Run(fmt.Sprint(buckets), func(b *testing.B) {
			env := append(goEnvironment(b), "PURLIN_KEY_FILE="+filepath.Join(b.TempDir(), "key.txt"), "PURLIN_STATE=", "GOGC=")
			dir := newShop(b, env)
			if err := os.WriteFile(filepath.Join(dir, "main.go"), fmt.Appendf(nil, bucketsProgram, buckets), 0o600); err != nil {
				b.Fatal(err)
			}
			// GOMEMLIMIT=off is Go's default, and as a setting of the user's it turns the tuning off.
			cpuTime := func(memoryLimit string, args ...string) time.Duration {
				cmd := exec.Command("purlin", append(args, "-C", dir, "--sandbox")...)
				cmd.Env = append(append(os.Environ(), env...), "GOMEMLIMIT="+memoryLimit)
				if out, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, out)
				}
				return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			cpuTime("", "up", "--yes")
			var tuned, untuned time.Duration
			for b.Loop() {
				tuned += cpuTime("", "preview")
				untuned += cpuTime("off", "preview")
			}
			b.ReportMetric(tuned.Seconds()*1000/float64(b.N), "tuned-cpu-ms")
			b.ReportMetric(untuned.Seconds()*1000/float64(b.N), "untuned-cpu-ms")
		})
	}
}
