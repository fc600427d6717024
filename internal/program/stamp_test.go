package program

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// stampedTree is a project in a folder of its module, beside a module that it replaces.
type stampedTree struct {
	*testing.T
	root string
}

func newStampedTree(t *testing.T) stampedTree {
	tree := stampedTree{t, t.TempDir()}
	for name, text := range map[string]string{
		"repo/go.mod": "module repo\ngo 1.26\nrequire lib v0.0.0\nreplace lib => ../lib\n",
		"repo/infra/main.go": "package main\nimport (\"embed\"; " +
			"\"lib\")\n\t//go:embed *.sh all:files\nvar files embed.FS\nfunc main() { print(lib.Edition) }\n",
		"repo/infra/boot.sh":      "one",
		"repo/infra/files/.a/b":   "one",
		"repo/_shared/shared.go":  "package shared // one",
		"repo/tools/go.mod":       "module tools",
		"lib/go.mod":              "module lib\ngo 1.26\n",
		"lib/lib.go":              "package lib\nconst Edition = `one`",
		"elsewhere/linked.go":     "package linked // one",
		"elsewhere/folder/far.go": "package far // one",
		"settings":                "",
	} {
		tree.put(name, text)
	}
	tree.link("elsewhere/linked.go", "repo/linked/linked.go")
	tree.link("elsewhere/folder", "repo/far")
	t.Setenv("GOENV", tree.path("settings"))
	t.Setenv("GOFLAGS", "-mod=mod")
	return tree
}

func (s stampedTree) path(name string) string { return filepath.Join(s.root, name) }

func (s stampedTree) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// put gives every file one time, as some archives and build systems do.
func (s stampedTree) put(name, text string) {
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	write(s.T, s.path(name), text)
	s.check(os.Chtimes(s.path(name), time.Unix(1, 0), time.Unix(1, 0)))
}

func (s stampedTree) edit(name string) {
	text, err := os.ReadFile(s.path(name))
	s.check(err)
	s.put(name, strings.Replace(string(text), "one", "two", 1))
}

func (s stampedTree) link(target, name string) {
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	s.check(os.Symlink(s.path(target), s.path(name)))
}

func (s stampedTree) digest() []byte {
	return digestSources(recipe{dir: s.path("repo/infra")}.command(s.Context(), "program"))
}

// shimGo puts a script on the PATH in the place of the go command, as version managers do.
// It builds with the flags that the file "flags" holds.
func (s stampedTree) shimGo() {
	command, err := exec.LookPath("go")
	s.check(err)
	s.put("flags", "")
	s.put("bin/go", "#!/bin/sh\nGOFLAGS=\"$(cat '"+s.path("flags")+"')\" exec '"+command+"' \"$@\"\n")
	s.check(os.Chmod(s.path("bin/go"), 0o700))
	s.Setenv("PATH", s.path("bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// want builds the program, and checks what it prints and whether Go was asked.
func (s stampedTree) want(when, edition string, asked bool) {
	s.Helper()
	stamp, marker := s.path("repo/infra/.purlin/bin/stamp"), time.Unix(2, 0)
	_ = os.Chtimes(stamp, marker, marker) // there may be none
	printed, err := exec.Command(build(s.T, s.path("repo/infra")).path).CombinedOutput()
	left, gone := os.Stat(stamp)
	if wasAsked := gone != nil || !left.ModTime().Equal(marker); err != nil || string(printed) != edition || wasAsked != asked {
		s.Fatalf("%s: got %q and %v, want %q; Go was asked: %v", when, printed, err, edition, wasAsked)
	}
}

func TestWhatADigestNotices(t *testing.T) {
	const changes, stays, givesUp = "changes", "stays", "gives up"
	for name, tc := range map[string]struct {
		do   func(stampedTree)
		want string
	}{
		"a package outside the project": {func(s stampedTree) { s.edit("repo/_shared/shared.go") }, changes},
		"a replaced module":             {func(s stampedTree) { s.edit("lib/lib.go") }, changes},
		"a linked file":                 {func(s stampedTree) { s.edit("elsewhere/linked.go") }, changes},
		"a linked folder":               {func(s stampedTree) { s.edit("elsewhere/folder/far.go") }, changes},
		"an embedded file":              {func(s stampedTree) { s.edit("repo/infra/boot.sh") }, changes},
		"one in an embedded folder":     {func(s stampedTree) { s.edit("repo/infra/files/.a/b") }, changes},
		"a new match of a pattern":      {func(s stampedTree) { s.put("repo/infra/stop.sh", "") }, changes},
		"a new file":                    {func(s stampedTree) { s.put("repo/infra/more.go", "") }, changes},
		"a new header":                  {func(s stampedTree) { s.put("lib/lib.h", "") }, changes},
		"a removed file":                {func(s stampedTree) { s.check(os.Remove(s.path("lib/lib.go"))) }, changes},
		"a renamed file":                {func(s stampedTree) { s.check(os.Rename(s.path("lib/lib.go"), s.path("lib/lib_plan9.go"))) }, changes},
		"a folder that turns module":    {func(s stampedTree) { s.put("repo/_shared/go.mod", "module shared") }, changes},
		"a project that turns module":   {func(s stampedTree) { s.put("repo/infra/go.mod", "module infra") }, changes},
		"checksums":                     {func(s stampedTree) { s.put("repo/go.sum", "") }, changes},
		"vendoring":                     {func(s stampedTree) { s.put("repo/vendor/modules.txt", "") }, changes},
		"build tags":                    {func(s stampedTree) { s.Setenv("GOFLAGS", "-tags=prod") }, changes},
		"a saved setting":               {func(s stampedTree) { s.put("settings", "CGO_ENABLED=0\n") }, changes},
		"an edit that is undone": {
			func(s stampedTree) { s.check(os.Chtimes(s.path("lib/lib.go"), time.Unix(5, 0), time.Unix(5, 0))) }, changes,
		},

		"a saved plan":    {func(s stampedTree) { s.put("repo/infra/plan.json", "{}") }, stays},
		"state":           {func(s stampedTree) { s.put("repo/infra/.purlin/a.go", "") }, stays},
		"a test":          {func(s stampedTree) { s.put("repo/infra/main_test.go", "") }, stays},
		"another module":  {func(s stampedTree) { s.put("repo/tools/main.go", "") }, stays},
		"a renewed token": {func(s stampedTree) { s.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", "new") }, stays},

		"a stand-in for go": {stampedTree.shimGo, givesUp},
		"another root":      {func(s stampedTree) { s.Setenv("GOROOT", s.path("lib")) }, givesUp},
		"an overlay":        {func(s stampedTree) { s.Setenv("GOFLAGS", "-trimpath --overlay=o.json") }, givesUp},
		"a saved overlay":   {func(s stampedTree) { s.put("settings", "GOFLAGS=-modfile=other.mod\n") }, givesUp},
		"a quoted pattern":  {func(s stampedTree) { s.put("lib/more.go", "//go:embed \"a b\"") }, givesUp},
		"a lost module":     {func(s stampedTree) { s.check(os.RemoveAll(s.path("lib"))) }, givesUp},
		"a broken go.mod":   {func(s stampedTree) { s.put("repo/go.mod", "replace") }, givesUp},
		"a large file":      {func(s stampedTree) { s.check(os.Truncate(s.path("repo/infra/boot.sh"), maxStampedBytes)) }, givesUp},
		"a loop of links":   {func(s stampedTree) { s.link("repo/linked", "repo/linked/a"); s.link("repo/linked", "repo/linked/b") }, givesUp},
	} {
		t.Run(name, func(t *testing.T) {
			tree := newStampedTree(t)
			before := tree.digest()
			tc.do(tree)
			got := changes
			if after := tree.digest(); after == nil {
				got = givesUp
			} else if bytes.Equal(before, after) {
				got = stays
			}
			if before == nil || got != tc.want {
				t.Errorf("the digest %x %s, want that it %s", before, got, tc.want)
			}
		})
	}
}

func TestGoIsAskedOnlyAfterAChange(t *testing.T) {
	tree := newStampedTree(t)
	tree.want("at first", "one", true)
	tree.want("with no change", "one", false)

	before := tree.digest()
	tree.edit("lib/lib.go")
	tree.want("after an edit", "two", true)

	binary, late := tree.path("repo/infra/.purlin/bin/"+executable()), tree.path("late")
	leaveStamp(recipe{dir: tree.path("repo/infra")}.command(t.Context(), "program"), before, binary, late)
	if _, err := os.Stat(late); err == nil {
		t.Error("a build during which a file was edited left a stamp")
	}

	tree.check(os.Remove(binary))
	tree.want("without the binary", "two", true)

	tree.put("lib/lib.go", "package lib")
	for range 2 {
		_, err := Build(t.Context(), tree.path("repo/infra"))
		wantError(t, err, "does not compile")
	}
}

func TestAChangeBehindAStandInForGoIsBuilt(t *testing.T) {
	tree := newStampedTree(t)
	tree.put("lib/lib.go", "//go:build !other\npackage lib\nconst Edition = `one`")
	tree.put("lib/other.go", "//go:build other\npackage lib\nconst Edition = `two`")
	tree.shimGo()
	tree.want("at first", "one", true)
	tree.put("flags", "-tags=other")
	tree.want("after the switch", "two", true)
}

func TestAnEditInTheModuleCacheIsBuilt(t *testing.T) {
	tree := newStampedTree(t)
	const module, download = "module example.com/lib\ngo 1.26\n", "proxy/example.com/lib/@v/v1.0.0"
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	for name, text := range map[string]string{"go.mod": module, "lib.go": "package lib\nconst Edition = `one`"} {
		file, err := files.Create("example.com/lib@v1.0.0/" + name)
		tree.check(err)
		_, err = file.Write([]byte(text))
		tree.check(err)
	}
	tree.check(files.Close())
	tree.put(download+".zip", archive.String())
	tree.put(download+".mod", module)
	tree.put(download+".info", `{"Version":"v1.0.0"}`)
	tree.put("repo/go.mod", "module repo\ngo 1.26\nrequire example.com/lib v1.0.0\n")
	tree.put("repo/infra/main.go", "package main\nimport \"example.com/lib\"\nfunc main() { print(lib.Edition) }\n")
	t.Setenv("GOMODCACHE", tree.path("cache"))
	t.Setenv("GOFLAGS", "-mod=mod -modcacherw")
	fetch := exec.Command("go", "mod", "download", "example.com/lib")
	fetch.Dir = tree.path("repo")
	fetch.Env = append(fetch.Environ(), "GOPROXY=file://"+filepath.ToSlash(tree.path("proxy")), "GOSUMDB=off")
	if output, err := fetch.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	tree.want("at first", "one", true)
	tree.want("with no change", "one", true)

	const cached = "cache/example.com/lib@v1.0.0/lib.go"
	tree.check(os.Chmod(tree.path(cached), 0o600))
	tree.edit(cached)
	tree.want("after an edit", "two", true)
}
