package explain

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
)

// The conformance module does the same for a broad sample.
func TestExamplesCompile(t *testing.T) {
	p, err := project.New(filepath.Join(t.TempDir(), "shop"))
	if err != nil {
		t.Fatal(err)
	}
	request := gen.AddRequest{Packages: builtin.Registry(), Dir: p.Dir, Module: p.Module, FactsOnly: true}
	files := map[string]string{"main.go": "package main\n\nfunc main() {}\n"}
	for token, want := range map[string]string{
		"google-native:cloudkms/v1:CryptoKey":               `KeyRingId: purlin.String("KEY_RING_ID")`,
		"google-native:storage/v1:BucketIamMember":          `Role: purlin.String("ROLE")`,
		"google-native:cloudkms/v1:Location":                `cloudkms.LookupLocation(ctx, "ID")`,
		"kubernetes:autoscaling/v2:HorizontalPodAutoscaler": `MaxReplicas: purlin.Int(1)`,
		"kubernetes:core/v1:ConfigMapPatch":                 `Name: purlin.String("NAME")`,
	} {
		example, err := ExampleOf(t.Context(), gen.AddRequest{Packages: packages, Dir: p.Dir, Module: p.Module}, token)
		if err != nil || !strings.Contains(strings.Join(strings.Fields(example.Code), " "), want) {
			t.Fatalf("%s: got %+v, %v; want code with %s", token, example, err, want)
		}
		request.Types = append(request.Types, strings.TrimPrefix(example.Add, "purlin add "))
		const file = "package main\n%s\nfunc _(ctx *purlin.Context) error {\n%s\nreturn nil\n}\n"
		files[fmt.Sprintf("example%d.go", len(files))] = fmt.Sprintf(file, example.Imports, example.Code)
	}
	if _, err := os.Stat(filepath.Join(p.Dir, gen.Folder)); err == nil {
		t.Error("an example generated its type")
	}
	if _, err := gen.Add(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	compile := exec.CommandContext(t.Context(), "go", "list", "-export", ".") // it compiles, and does not link
	compile.Dir, compile.Env = p.Dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off")
	if out, err := compile.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
