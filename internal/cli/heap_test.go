package cli

import "testing"

func TestOnlyASmallHeapIsSpared(t *testing.T) {
	for liveMB, want := range map[uint64]int{0: 800, 1: 800, 4: 700, 8: 300, 16: 100, 31: 100, 100_000: 100} {
		if got := gcPercent(liveMB << 20); got != want {
			t.Errorf("with %d MB live: got %d%%, want %d%%", liveMB, got, want)
		}
	}
}
