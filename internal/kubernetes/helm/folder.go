package helm

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/textfile"
)

// folderReader reads a chart's folder as Helm does: it follows links, and leaves out what .helmignore names.
type folderReader struct {
	root    string
	rules   []string
	used    *budget
	content files
}

func readFolder(root string, used *budget, depth int) (files, error) {
	if _, err := os.Stat(filepath.Join(root, "Chart.yaml")); err != nil {
		return nil, fmt.Errorf("%s has no Chart.yaml", root)
	}
	rules, err := textfile.Read(filepath.Join(root, ".helmignore"), maxChartBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// A project may be its chart's folder too, and Purlin's state is not for templates to read.
	r := &folderReader{root: root, rules: []string{"templates/.?*", ".git/", ".purlin/", pinFile}, used: used, content: files{}}
	for line := range strings.Lines(string(rules)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			r.rules = append(r.rules, line)
		}
	}
	if err := r.read(".", 0); err != nil {
		return nil, err
	}
	return r.content, finish(r.content, used, depth)
}

func (r *folderReader) read(folder string, links int) error {
	if links > maxChartDepth {
		return errTooDeep
	}
	entries, err := os.ReadDir(filepath.Join(r.root, folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		followed := links
		if entry.Type() == fs.ModeSymlink {
			followed++
		}
		if err := r.add(path.Join(folder, entry.Name()), followed); err != nil {
			return err
		}
	}
	return nil
}

func (r *folderReader) add(name string, links int) error {
	onDisk := filepath.Join(r.root, name)
	info, err := os.Stat(onDisk)
	if r.ignores(name, err == nil && info.IsDir()) {
		return nil
	} else if err != nil {
		return err
	}
	if info.IsDir() {
		if err := r.used.Spend(0); err != nil {
			return err
		}
		return r.read(name, links)
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file", onDisk)
	}
	if err := r.used.Spend(info.Size()); err != nil {
		return err
	}
	r.content[name], err = os.ReadFile(onDisk)
	return err
}

// ignores follows Helm, where a rule with ! leaves out all that it does not match.
func (r *folderReader) ignores(name string, isDir bool) bool {
	for _, rule := range r.rules {
		pattern, negated := strings.CutPrefix(rule, "!")
		pattern, onlyDirs := strings.CutSuffix(pattern, "/")
		subject := name
		if !strings.Contains(pattern, "/") {
			subject = path.Base(name)
		}
		matches, _ := path.Match(strings.TrimPrefix(pattern, "/"), subject) // a malformed rule matches nothing
		if onlyDirs && !isDir {
			matches = false
		}
		if matches != negated {
			return true
		}
	}
	return false
}
