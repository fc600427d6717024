package cli

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/purlin-iac/purlin/internal/state"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"purlin": func() { os.Exit(Main()) }})
}

// TestScripts runs each story in its own copy of one project, whose program is
// testdata/shop.go.txt. A script inherits none of the user's cloud settings or keys.
func TestScripts(t *testing.T) {
	goEnv := goEnvironment(t)
	shop := newShop(t, goEnv)
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"), RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"leaked": leaked, "capture": capture, "same_but_format": sameButFormat,
		},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, goEnv...)
			env.Setenv("PURLIN_KEY_FILE", filepath.Join(env.WorkDir, "keys", "mine.txt"))
			env.Setenv("TESTDATA", testdata)
			return os.CopyFS(env.WorkDir, os.DirFS(shop))
		},
	})
}

// goEnvironment lets the scripts' builds share this build's cache.
func goEnvironment(t testing.TB) []string {
	names := []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOFLAGS", "CGO_ENABLED", "GOTOOLCHAIN"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	values := strings.Split(string(out), "\n")
	for i := range names {
		names[i] += "=" + values[i]
	}
	return append(names, "GOPROXY=off")
}

func newShop(t testing.TB, goEnv []string) string {
	dir := filepath.Join(t.TempDir(), "shop")
	for _, args := range [][]string{{"new", dir}, {"-C", dir, "add", "--facts-only", "storage/v1:Bucket"}} {
		cmd := exec.Command("purlin", args...)
		cmd.Env = append(os.Environ(), goEnv...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("purlin %v: %v\n%s", args, err, out)
		}
	}
	program, err := os.ReadFile(filepath.Join("testdata", "shop.go.txt"))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "main.go"), program, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// leaked TEXT holds if a file of the project has the text, raw or in base64.
func leaked(ts *testscript.TestScript, negated bool, args []string) {
	var found []string
	ts.Check(filepath.WalkDir(ts.MkAbs("."), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if text := []byte(args[0]); bytes.Contains(data, text) || bytes.Contains(data, base64.RawStdEncoding.AppendEncode(nil, text)) {
			found = append(found, path)
		}
		return err
	}))
	if negated != (len(found) == 0) {
		ts.Fatalf("the text is in these files: %v", found)
	}
}

// capture NAME puts the last command's output in a variable.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// same_but_format FILE holds if the last command printed the export in the file, with the present format's number.
func sameButFormat(ts *testscript.TestScript, _ bool, args []string) {
	number := regexp.MustCompile(`\A\{\s+"format": \d+`)
	want := number.ReplaceAllString(ts.ReadFile(args[0]), fmt.Sprintf("{\n  \"format\": %d", state.Format))
	if got := ts.ReadFile("stdout"); got != want {
		ts.Fatalf("the export is\n%s\nwant\n%s", got, want)
	}
}
