package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// StacksIn returns the stacks that have a file in dir whose name is the prefix, the
// stack's name and one of the suffixes.
func StacksIn(dir, prefix string, suffixes ...string) (names []string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read shows no stack
	for _, entry := range entries {
		rest, ok := strings.CutPrefix(entry.Name(), prefix)
		if !ok {
			continue
		}
		for _, suffix := range suffixes {
			if name, ok := strings.CutSuffix(rest, suffix); ok && state.CheckName(name) == nil {
				names = append(names, name)
			}
		}
	}
	return names
}

// IsBlank reports whether the YAML file at path is there, and holds only comments and white space.
func IsBlank(path string) bool {
	data, err := textfile.Read(path, value.MaxBytes)
	if err != nil {
		return false
	}
	document, err := textfile.ParseYAML(path, data)
	if err != nil {
		return false // loading the file reports it
	}
	return len(document.Content) == 0 || textfile.IsNull(document.Content[0])
}

// checkSpelling refuses to pass over a file whose name is nearly that of path. One that differs
// in case is the same file on macOS and Windows, so it is refused everywhere: the folder is
// shared through version control.
func checkSpelling(path string) error {
	name := filepath.Base(path)
	entries, _ := os.ReadDir(filepath.Dir(path)) // reading the file reports what matters
	for _, entry := range entries {
		switch found := entry.Name(); {
		case found == name:
		case strings.EqualFold(found, name):
			return &diag.Error{Source: path,
				Cause: fmt.Errorf("it differs only in case from %s, and on some systems the two are one file", found),
				Next:  "spell the stack as that file does, or choose another name"}
		case strings.EqualFold(found, strings.TrimSuffix(name, ".yaml")+".yml"):
			return UnreadTwin(filepath.Join(filepath.Dir(path), found), path)
		}
	}
	return nil
}

// UnreadTwin is the error for a settings file that has another extension than the one that is read.
func UnreadTwin(twin, read string) error {
	name := filepath.Base(read)
	return &diag.Error{Source: twin, Cause: fmt.Errorf("the stack's settings are read from %s, so these would be passed over", name),
		Next: fmt.Sprintf("rename the file to %s, or move its settings there and remove it", name)}
}
