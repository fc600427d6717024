//go:build unix

package program

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
)

const killedMessage = "ended by a signal: killed"

// TestMain lets the test binary stand in for a command that runs a program.
func TestMain(m *testing.M) {
	if path := os.Getenv("RUN_PROGRAM"); path != "" {
		fmt.Println((&Binary{path: path}).Run(context.Background(), goal.Info{Project: "p", Stack: "s"}, &recorder{}))
		return
	}
	m.Run()
}

func testDiesWithParent(t *testing.T, b *Binary) {
	moods := []string{"spin"}
	if runtime.GOOS == "linux" {
		moods = append(moods, "spin early")
	}
	for _, mood := range moods {
		fifo := filepath.Join(t.TempDir(), "lifeline")
		if err := syscall.Mkfifo(fifo, 0o600); err != nil {
			t.Fatal(err)
		}
		parent := exec.Command(os.Args[0])
		parent.Env = append(os.Environ(), "RUN_PROGRAM="+b.path, "MOOD="+mood, "LIFELINE="+fifo)
		if err := parent.Start(); err != nil {
			t.Fatal(err)
		}
		lifeline, err := os.Open(fifo) // returns once the program has the other end
		if err != nil {
			t.Fatal(err)
		}
		_ = parent.Process.Kill()
		_ = parent.Wait()
		if _, err := io.ReadAll(lifeline); err != nil { // returns once the program is dead
			t.Error(err)
		}
		_ = lifeline.Close()
	}
}
