package manual

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/purlin-iac/purlin/e2e/setup"
	"github.com/purlin-iac/purlin/internal/google/emulator"
)

const (
	module = "github.com/purlin-iac/purlin"
	// shownEmulator is where the pages say that an emulator listens. Blocks get the test's own instead.
	shownEmulator = "http://127.0.0.1:8085"
)

// Most pages build a program, which is too slow for every test run. conformance/manual sets this.
var runAll = flag.Bool("run-all", false, "run the shell blocks of every page, and not only the README's")

var must, read = setup.Must, setup.Read

func TestMain(m *testing.M) {
	setup.ActAsPurlin()
	os.Exit(m.Run())
}

// site is what pages are checked against: the repository, the command, and what blocks take for granted.
type site struct {
	root, purlin string
	given        map[string]string
}

func newSite(t *testing.T) *site {
	root, err := filepath.Abs("../..")
	must(t, err)
	self, err := os.Executable()
	must(t, err)
	s := &site{root: root, purlin: filepath.Join(t.TempDir(), "purlin"), given: map[string]string{}}
	must(t, os.Symlink(self, s.purlin))
	for _, file := range txtar.Parse([]byte(read(t, "testdata/given.txtar"))).Files {
		s.given[file.Name] = string(file.Data)
	}
	return s
}

func (s *site) pages(t *testing.T) (pages []*page) {
	paths, err := filepath.Glob(filepath.Join(s.root, "docs", "*.md"))
	must(t, err)
	for _, path := range append([]string{filepath.Join(s.root, "README.md"), filepath.Join(s.root, "CONTRIBUTING.md")}, paths...) {
		p, err := readPage(path)
		must(t, err)
		pages = append(pages, p)
	}
	return pages
}

// shell runs a script on an emulator of its own, with none of this machine's credentials or settings.
func (s *site) shell(t *testing.T, dir, script string) (string, error) {
	sandbox := setup.NewSandbox(t, emulator.Options{})
	sandbox.Env["REPO"] = s.root
	sandbox.Env["PATH"] = filepath.Dir(s.purlin) + string(os.PathListSeparator) + os.Getenv("PATH")
	sandbox.Env["no_proxy"] = "127.0.0.1"
	cmd := exec.Command("bash", "-euo", "pipefail", "-c", strings.ReplaceAll(script, shownEmulator, sandbox.GoogleURL))
	cmd.Dir, cmd.Stdin = dir, strings.NewReader("what the reader types\n")
	cmd.Env = setup.Environ(sandbox.Env)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// run runs a page's shell blocks in order, in a new project.
func (s *site) run(t *testing.T, p *page) error {
	script := p.script()
	if script == "" {
		return nil
	}
	output, err := s.shell(t, t.TempDir(), "purlin new demo >/dev/null; cd demo\n"+s.given[filepath.Base(p.path)+".sh"]+script)
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", p.path, err, output)
	}
	return p.checkOutput(output)
}

func TestPages(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, p := range s.pages(t) {
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			t.Parallel()
			problems := s.parse(p)
			if *runAll || filepath.Base(p.path) == "README.md" {
				problems = append(problems, s.run(t, p))
			}
			must(t, errors.Join(problems...))
		})
	}
}

func TestIndexListsEveryPage(t *testing.T) {
	pages := newSite(t).pages(t)
	for _, p := range pages[2:] {
		if link := "docs/" + filepath.Base(p.path); !slices.Contains(pages[0].links, link) {
			t.Errorf("the README has no link to %s", link)
		}
	}
}

func planted(t *testing.T, markdown string) *page {
	path := filepath.Join(t.TempDir(), "planted.md")
	write(t, path, strings.ReplaceAll(markdown, "'''", "```"))
	p, err := readPage(path)
	must(t, err)
	return p
}

// The planted page joins the real ones' build, and must be all that is wrong with it.
func TestProgramsCompile(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	wrong := planted(t, "# Planted\n\n'''go\nname := purlin.Strung(\"x\")\n'''\n")
	var others []string
	found := false
	for line := range strings.Lines(s.compile(t, append(s.pages(t), wrong))) {
		switch {
		case strings.Contains(line, "planted.md:4: undefined: purlin.Strung"):
			found = true
		case !strings.HasPrefix(line, "# hello/blocks/") && strings.TrimSpace(line) != "exit status 1":
			others = append(others, line)
		}
	}
	if !found || len(others) > 0 {
		t.Errorf("the planted mistake was found: %v; other complaints:\n%s", found, strings.Join(others, ""))
	}
}

func TestPlantedMistakesAreFound(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for markdown, want := range map[string]string{
		"[a](gone.md)":                                "no such file",
		"![a](gone.svg)":                              "no such file",
		"# Here\n[a](#there)":                         "no such heading",
		"Run `purlin up --yess`.":                     "unknown flag: --yess",
		"Run `make tset`.":                            "no target tset",
		"'''\nsome output\n'''":                       "nothing checks",
		"'''sh prased\npurlin up\n'''":                "nothing checks",
		"'''sh\npurlin config get unset && true\n'''": "exit status 1",
		"'''sh fails\ntrue\n'''":                      "should have failed",
		"'''sh fails\nfalse\nfalse\n'''":              "exit status 1",
		"'''sh\necho a\n'''\n'''sh\necho b\n'''\n'''text output\na\n'''": `did not print "a"`,
		"'''json file=a/b\n17\n'''\n'''sh\nexit $(cat a/b)\n'''":         "exit status 17",
		"'''sh parsed\nA=b purlin upp\n'''":                              `unknown command "upp"`,
		"'''sh parsed\npurlin state lsit\n'''":                           `unknown command "lsit"`,
		"'''sh parsed\npurlin up --parallel many\n'''":                   `"many"`,
		"'''sh parsed\npurlin up 'open\n'''":                             "closing quote",
		"'''sh parsed\ngo install ./cmd/gone\n'''":                       "no such file",
		"'''sh parsed\ngo install " + module + "@v1\n'''":                "not published",
		"'''console\n$ purlin output --all\nx\n'''":                      "unknown flag: --all",
		"'''yaml\nsteps: [{run: purlin up --out p}]\n'''":                "unknown flag: --out",
		"'''yaml\na: [\n'''":                                             "yaml:",
		"'''json\n{a}\n'''":                                              "invalid character",
	} {
		p := planted(t, markdown)
		if err := errors.Join(append(s.parse(p), s.run(t, p))...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", markdown, err, want)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}
