package google_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/recording"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

const defaultRecordings = "../shared/recordings"

// knownGap is a log of the default folder that does not pass. One that starts to fails the test.
type knownGap struct{ file, failure, cause string }

func knownGaps() []knownGap {
	return []knownGap{
		{"compute-instancegroupmanager.log", "/resize, but the log has [PATCH",
			"the log patches targetSize, and the provider resizes; Compute documents both"},
	}
}

// TestRecordings replays each log. What it tolerates is listed in recording/tolerated.go.
func TestRecordings(t *testing.T) {
	root := filepath.Join("..", "..")
	dir := cmp.Or(os.Getenv("PURLIN_RECORDINGS"), defaultRecordings)
	if _, err := os.Stat(dir); err != nil || dir == defaultRecordings {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(root, dir)
		}
	}
	entries, err := os.ReadDir(dir)
	if os.IsNotExist(err) {
		t.Skipf("there are no recordings in %s; set PURLIN_RECORDINGS to a folder of *.log files", dir)
	}
	isDefault := sameFile(dir, filepath.Join(root, defaultRecordings))
	real := markedReal(dir)
	var logs, ran, realRan, realPassed int
	proved := map[string][]string{}
	for _, entry := range entries {
		file := entry.Name()
		if filepath.Ext(file) != ".log" {
			continue
		}
		logs++
		t.Run(file, func(t *testing.T) {
			result, err := recording.Replay(t.Context(), file, string(must(os.ReadFile(filepath.Join(dir, file)))(t)))
			t.Logf("%s:%s, %d updates, deleted: %t", result.Module, result.Type, result.Updates, result.Deleted)
			ran++
			if real[file] {
				realRan++
			}
			if real[file] && err == nil {
				realPassed++
				proved[result.Module] = append(proved[result.Module], result.Type)
			}
			judge(t, file, isDefault, err)
		})
	}
	if logs == 0 {
		t.Fatalf("%s holds no *.log: %v", dir, err)
	}
	t.Logf("%d of the %d logs marked real pass", realPassed, realRan)
	if ran == logs && realPassed*10 < realRan*9 {
		t.Error("that is less than 90%")
	}
	if ran == logs && isDefault {
		wantRecorded(t, proved)
	}
}

func judge(t *testing.T, file string, isDefault bool, err error) {
	gaps := knownGaps()
	i := slices.IndexFunc(gaps, func(gap knownGap) bool { return gap.file == file })
	switch {
	case i >= 0 && err != nil && strings.Contains(err.Error(), gaps[i].failure):
		t.Skipf("known gap: %s\n%v", gaps[i].cause, err)
	case err != nil:
		t.Fatal(err)
	case i >= 0 && isDefault:
		t.Fatal("it passes now: take it off the list of known gaps")
	}
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return first != nil && second != nil && os.SameFile(first, second)
}

// markedReal reads the folder's SOURCES.tsv, if it has one.
func markedReal(dir string) map[string]bool {
	data, _ := os.ReadFile(filepath.Join(dir, "SOURCES.tsv"))
	real := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		real[cells[0]] = slices.Contains(cells, "real")
	}
	return real
}

func wantRecorded(t *testing.T, proved map[string][]string) {
	for _, entry := range catalog.Entries() {
		types := proved[entry.Module()]
		slices.Sort(types)
		types = slices.Compact(types)
		if !slices.Equal(types, quirks.Recorded(entry.Module())) {
			t.Errorf("quirks/recorded.yaml should have %s: [%s]", entry.Module(), strings.Join(types, ", "))
		}
	}
}
