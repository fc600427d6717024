package measure

import (
	"fmt"
	"os"
	"path/filepath"
)

// CheckFiles checks the work of a tool that was to write count files into a folder, with "file N" in the one named N.
func CheckFiles(folder string, count int) error {
	for i := range count {
		content, err := os.ReadFile(filepath.Join(folder, fmt.Sprint(i)))
		if err != nil {
			return err
		}
		if want := fmt.Sprint("file ", i); string(content) != want {
			return fmt.Errorf("a file holds %q, not %q", content, want)
		}
	}
	return nil
}
