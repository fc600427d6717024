package measure

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// watchTree samples the resident memory of a process and all its descendants.
func watchTree(pid int, interval time.Duration) (stop func() int64) {
	done, result := make(chan struct{}), make(chan int64)
	go func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		var peak int64
		for {
			peak = max(peak, resident(strconv.Itoa(pid), ""))
			select {
			case <-done:
				result <- peak
				return
			case <-ticker.C:
			}
		}
	}()
	return func() int64 {
		close(done)
		return <-result
	}
}

// resident sums a tree of processes. One that has just ended counts as nothing, and so
// does one between fork and exec, which is known by its having the parent's size.
func resident(pid, parentSize string) int64 {
	statm, _ := os.ReadFile(filepath.Join("/proc", pid, "statm"))
	var size string
	var pages int64
	if _, err := fmt.Sscan(string(statm), &size, &pages); err != nil || size == parentSize {
		return 0
	}
	total := pages * int64(os.Getpagesize())
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child, size)
		}
	}
	return total
}
