package project

import (
	"cmp"
	_ "embed" // for the list of modules
	"errors"
	"fmt"
	"go/version"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// fullModules lists the modules that auto and purlintest import, on any system. A test
// keeps it current. Their versions are those of Purlin's own go.mod.
//
//go:embed modules.txt
var fullModules string

// needs is what a copy of the runtime asks of the modules that hold and use it.
type needs struct {
	goVersion string
	modules   []module.Version
	sums      string // lines of go.sum
}

func fullNeeds() (needs, error) {
	goMod, modErr := runtimeSource().ReadFile("go.mod")
	goSum, sumErr := runtimeSource().ReadFile("go.sum")
	own, err := modfile.Parse("go.mod", goMod, nil)
	if err := errors.Join(modErr, sumErr, err); err != nil {
		return needs{}, err
	}
	n := needs{goVersion: own.Go.Version}
	for _, path := range strings.Fields(fullModules) {
		required := requirement(own, path)
		if required == nil {
			return needs{}, fmt.Errorf("this build of purlin knows no version of %s", path)
		}
		n.modules = append(n.modules, required.Mod)
	}
	for line := range strings.Lines(string(goSum)) {
		if slices.Contains(n.modules, summed(line)) {
			n.sums += line
		}
	}
	return n, nil
}

// summed returns the module that a line of go.sum is about.
func summed(line string) module.Version {
	path, rest, _ := strings.Cut(line, " ")
	version, _, _ := strings.Cut(rest, " ")
	return module.Version{Path: path, Version: strings.TrimSuffix(version, "/go.mod")}
}

func requirement(file *modfile.File, path string) *modfile.Require {
	if i := slices.IndexFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == path }); i >= 0 {
		return file.Require[i]
	}
	return nil
}

// meet raises a go.mod to what is needed, and lowers nothing.
func (n needs) meet(file *modfile.File) (string, error) {
	var err error
	if file.Go == nil || version.Compare("go"+file.Go.Version, "go"+n.goVersion) < 0 {
		err = file.AddGoStmt(n.goVersion) // Go refuses a module that is older than its requirements
	}
	var added []*modfile.Require
	for _, m := range n.modules {
		switch has := requirement(file, m.Path); {
		case has == nil:
			added = append(added, &modfile.Require{Mod: m, Indirect: true})
		case semver.Compare(has.Mod.Version, m.Version) < 0:
			err = errors.Join(err, file.AddRequire(m.Path, m.Version))
		}
	}
	file.Cleanup()
	if len(added) > 0 {
		file.SetRequireSeparateIndirect(slices.Concat(file.Require, added))
		file.Cleanup()
	}
	return string(modfile.Format(file.Syntax)), err
}

// addSums returns a go.sum with the needed lines too, in the go command's order.
func (n needs) addSums(goSum string) string {
	var lines []string
	for line := range strings.Lines(goSum + "\n" + n.sums) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, func(a, b string) int {
		x, y := summed(a), summed(b)
		return cmp.Or(strings.Compare(x.Path, y.Path), semver.Compare(x.Version, y.Version), strings.Compare(a, b))
	})
	return strings.Join(slices.Compact(lines), "\n") + "\n"
}
