package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// notices returns the licence and notice files of all that is linked for the target:
// those beside each package, and in the folders above it up to its module's root.
func (t target) notices() ([]byte, error) {
	listed, err := t.goCommand("list", "-deps", "-f",
		"{{if and .Module (not .Module.Main)}}{{.Module.Path}}@{{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}", commands)
	if err != nil {
		return nil, err
	}
	goRoot, err := t.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	paths := map[string]string{} // by title
	for line := range strings.Lines("Go\t" + goRoot + "\t" + goRoot + "\n" + listed) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		module, root := fields[0], fields[1]
		found := legalFiles(root, fields[2])
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", module, root)
		}
		for _, path := range found {
			paths[module+filepath.ToSlash(strings.TrimPrefix(path, root))] = path
		}
	}
	out := bytes.NewBufferString("Purlin's binaries contain the software below, under these terms.\n")
	for _, title := range slices.Sorted(maps.Keys(paths)) {
		text, err := os.ReadFile(paths[title])
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "\n======== %s\n\n%s\n", title, bytes.TrimRight(text, "\r\n"))
	}
	return out.Bytes(), nil
}

func legalFiles(root, dir string) (paths []string) {
	for ; len(dir) >= len(root); dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir) // the caller refuses a module for which nothing is found
		for _, entry := range entries {
			if !entry.IsDir() && isLegal(entry.Name()) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

func isLegal(name string) bool {
	return filepath.Ext(name) != ".go" && slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "PATENTS"},
		func(word string) bool { return strings.Contains(strings.ToUpper(name), word) })
}
