package program

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/purlin-iac/purlin/internal/gowork"
)

// The go command takes a tenth of a second to find that a program is current, which is
// most of a small plan (the build rows of `make bench` show it). So a build leaves a stamp: a
// digest of all that went into it. Wherever a digest could miss something, Go is asked instead.

// Past these sizes a digest is no quicker than Go.
const (
	maxStampedEntries = 10_000
	maxStampedBytes   = 32 << 20
)

var errNoStamp = errors.New("only the go command can tell whether this build is current")

// sourceDigest covers a build command, Go and its settings, and each module that lies in
// a folder of the user's. A program that uses any other module gets no stamp.
type sourceDigest struct {
	hash.Hash
	entries int
	bytes   int64
}

// digestSources returns the digest of a command that builds outside any workspace or in the one that its GOWORK names, or nil.
func digestSources(build *exec.Cmd) []byte {
	d := &sourceDigest{Hash: sha256.New()}
	d.note(build.Dir)
	d.note(build.Args...)
	if build.Err != nil || d.addGo(build) != nil || d.addWorkspace(build) != nil {
		return nil
	}
	return d.Sum(nil)
}

// stampOf ties a digest of sources to the binary that was built from them.
func stampOf(sources []byte, binary string) []byte {
	d := &sourceDigest{Hash: sha256.New()}
	d.note(string(sources))
	if sources == nil || d.addIdentity(binary) != nil {
		return nil
	}
	return d.Sum(nil)
}

// isCovered reports whether a digest covers all that went into a binary: no module came
// from Go's cache or a vendor folder, and the go command did not hand over to another.
func isCovered(build *exec.Cmd, binary string) bool {
	built, err := buildinfo.ReadFile(binary)
	if err != nil {
		return false
	}
	command, err := buildinfo.ReadFile(build.Path)
	if err != nil || release(built) != release(command) {
		return false
	}
	return !slices.ContainsFunc(built.Deps, func(module *debug.Module) bool {
		if module.Replace == nil {
			return module.Version != "(devel)" // which a module of the workspace has
		}
		return !modfile.IsDirectoryPath(module.Replace.Path)
	})
}

// release leaves out the experiments that may follow Go's version.
func release(info *debug.BuildInfo) string {
	version, _, _ := strings.Cut(info.GoVersion, "X:")
	return strings.TrimRight(version, " -")
}

// addGo covers a go command that is a release's own. A script or a version manager's
// stand-in may run another Go each time.
func (d *sourceDigest) addGo(build *exec.Cmd) error {
	command, err := filepath.EvalSymlinks(build.Path)
	if err != nil {
		return err
	}
	if info, err := buildinfo.ReadFile(command); err != nil || info.Path != "cmd/go" {
		return errNoStamp
	}
	root := filepath.Dir(filepath.Dir(command))
	if given := lastSetting(build.Env, "GOROOT"); given != "" {
		if root, err = filepath.EvalSymlinks(given); err != nil {
			return err
		}
	}
	tools := filepath.Join(root, "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH)
	suffix := filepath.Ext(executable())
	_, err = d.addFile(filepath.Join(root, "VERSION")) // a Go that someone is working on has none
	return errors.Join(err, d.addIdentity(command), d.addIdentity(filepath.Join(tools, "compile"+suffix)),
		d.addIdentity(filepath.Join(tools, "link"+suffix)), d.addSettings(build.Env, root))
}

func lastSetting(env []string, name string) (setting string) {
	for _, entry := range env {
		if text, ok := strings.CutPrefix(entry, name+"="); ok {
			setting = text
		}
	}
	return setting
}

func (d *sourceDigest) note(texts ...string) { fmt.Fprintf(d, "%q\n", texts) }

// addIdentity stands for the contents of a program that is replaced, never edited.
func (d *sourceDigest) addIdentity(path string) error {
	info, err := os.Stat(path)
	if err == nil {
		d.note(path, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
	}
	return err
}

func (d *sourceDigest) addSettings(env []string, goRoot string) error {
	folder, _ := os.UserConfigDir() // without one, Go has no saved settings either
	saved := cmp.Or(lastSetting(env, "GOENV"), filepath.Join(folder, "go", "env"))
	settings := slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return !affectsBuild(entry) })
	for _, file := range []string{saved, filepath.Join(goRoot, "go.env")} {
		text, err := os.ReadFile(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		settings = append(settings, strings.Split(string(text), "\n")...)
	}
	for _, entry := range settings {
		if flags, ok := strings.CutPrefix(entry, "GOFLAGS="); ok && slices.ContainsFunc(strings.Fields(flags), mayNameFiles) {
			return errNoStamp
		}
	}
	d.note(settings...)
	return nil
}

func affectsBuild(entry string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
	switch {
	case strings.HasPrefix(name, "GOOGLE_"):
		return false
	case strings.HasPrefix(name, "GO"), strings.HasPrefix(name, "CGO_"):
		return true
	}
	return slices.Contains([]string{"PATH", "HOME", "AR", "CC", "CXX", "FC", "PKG_CONFIG"}, name)
}

// mayNameFiles is true of such flags as -overlay and -modfile, and of any that is new.
func mayNameFiles(flag string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
	return !slices.Contains([]string{"buildvcs", "count", "mod", "modcacherw", "p", "race", "tags", "trimpath", "v"}, name)
}

// addWorkspace adds the go.work of a build, with the folders of its modules and replacements.
func (d *sourceDigest) addWorkspace(build *exec.Cmd) error {
	file := lastSetting(build.Env, "GOWORK")
	if file == "off" || file == "" {
		return d.addModules(build.Dir)
	}
	work, err := gowork.Find(build.Dir)
	if err != nil || work == nil || work.Vendor() != "" {
		return errNoStamp
	}
	_, err = d.addFile(file)
	for _, module := range work.Modules {
		err = errors.Join(err, d.addFolder(module.Dir, true))
	}
	for _, replacement := range work.Replacements() {
		if replacement.Dir != "" {
			err = errors.Join(err, d.addFolder(replacement.Dir, true))
		}
	}
	return err
}

// addModules adds the module that holds dir, and those that it replaces with folders.
func (d *sourceDigest) addModules(dir string) error {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		return d.addModules(parent)
	} else if err != nil {
		return err
	}
	module, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return err
	}
	for _, replace := range module.Replace {
		if folder := replace.New.Path; replace.New.Version == "" {
			if !filepath.IsAbs(folder) {
				folder = filepath.Join(dir, folder)
			}
			if err := d.addFolder(folder, true); err != nil {
				return err
			}
		}
	}
	return d.addFolder(dir, true)
}

// addFolder opens only what Go may read. Closing any other file could cost this process
// its lock on it, if it is a state database.
func (d *sourceDigest) addFolder(dir string, isRoot bool) error {
	entries, err := os.ReadDir(dir)
	d.entries += len(entries)
	if err != nil || d.entries > maxStampedEntries {
		return errNoStamp
	}
	if !isRoot && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "go.mod" && e.Type().IsRegular() }) {
		return nil // another module, which counts only if it is a replacement
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.Name() == ".git" || entry.Name() == ".purlin":
		case entry.IsDir(), isLinkToFolder(entry, path):
			err = d.addFolder(path, false) // a loop of links ends at the limit
		case isSource(entry.Name()):
			err = d.addSource(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isLinkToFolder(entry fs.DirEntry, path string) bool {
	if entry.Type().IsRegular() {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isSource(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".go", ".s", ".sx", ".syso", ".c", ".cc", ".cpp", ".cxx", ".m", ".h", ".hh", ".hpp", ".hxx",
		".f", ".for", ".f90", ".swig", ".swigcxx":
		return !strings.HasSuffix(name, "_test.go")
	}
	return slices.Contains([]string{"go.mod", "go.sum", "modules.txt", "default.pgo"}, name)
}

func (d *sourceDigest) addSource(path string) error {
	text, err := d.addFile(path)
	if err != nil || !bytes.Contains(text, []byte(embedDirective)) {
		return err
	}
	for line := range strings.Lines(string(text)) {
		if patterns, ok := strings.CutPrefix(strings.TrimSpace(line), embedDirective); ok {
			if err := d.addEmbedded(filepath.Dir(path), patterns); err != nil {
				return err
			}
		}
	}
	return nil
}

const embedDirective = "//go:embed"

func (d *sourceDigest) addEmbedded(dir, patterns string) error {
	if strings.ContainsAny(patterns, "\"`") {
		return errNoStamp
	}
	for _, pattern := range strings.Fields(patterns) {
		matches, err := fs.Glob(os.DirFS(dir), strings.TrimPrefix(pattern, "all:"))
		for i := 0; err == nil && i < len(matches); i++ {
			err = filepath.WalkDir(filepath.Join(dir, matches[i]), func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					_, err = d.addFile(path)
				}
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *sourceDigest) addFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	d.bytes += info.Size()
	if !info.Mode().IsRegular() || d.bytes > maxStampedBytes {
		return nil, errNoStamp
	}
	text, err := os.ReadFile(path)
	// The time tells of an edit that was made during the build, and undone before its end.
	d.note(path, fmt.Sprint(len(text), info.ModTime().UnixNano()))
	_, _ = d.Write(text) // a hash takes any write
	return text, err
}
