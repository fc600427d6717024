package gen

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofuschema"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	labSource = "gen/tofu/purlin/lab/purlin.gen.go"
	tlsSource = "gen/tofu/hashicorp/tls/purlin.gen.go"
)

func hostedProject(t *testing.T) string {
	t.Setenv(install.MirrorVariable, tofutest.Mirror(t))
	return t.TempDir()
}

// awkward is a provider whose names clash, and whose descriptions try to be code.
type awkward struct{ resources, dataSources []string }

func (a awkward) Resources() []string   { return a.resources }
func (a awkward) DataSources() []string { return a.dataSources }
func (a awkward) Settings() (*protocol.Schema, error) {
	return &protocol.Schema{Block: &protocol.Block{}}, nil
}
func (a awkward) DataSource(string) (*protocol.Schema, error) { return a.Settings() }

func (awkward) Resource(string) (*protocol.Schema, error) {
	docs := protocol.Docs{Description: "*/ text\n//go:embed secret\r\nfunc init() { panic(1) }\u2028var _ = x"}
	block := &protocol.Block{Docs: docs, Attributes: map[string]*protocol.Attribute{}, Blocks: map[string]*protocol.Nested{}}
	for _, name := range []string{"port80", "port_80", "resource_base", "type", "a`b\"c\n"} {
		block.Attributes[name] = &protocol.Attribute{Type: cty.String, Optional: true, Docs: docs}
	}
	for _, name := range []string{"lid", "args", "x\n}"} {
		block.Blocks[name] = &protocol.Nested{Nesting: protocol.NestingSingle, Block: &protocol.Block{Docs: docs}}
	}
	return &protocol.Schema{Block: block}, nil
}

func (a awkward) api(version string) *schema.API {
	return must(tofuschema.API("acme", "go", version, a))
}

func TestHostedTypesCompile(t *testing.T) {
	dir := hostedProject(t)
	request := AddRequest{
		Packages: packages, Dir: dir, Module: "example",
		From: []*schema.API{awkward{resources: []string{"go_box", "go_box_lid", "go_\n}"}}.api("1.0.0")},
		Types: []string{
			"tofu:hashicorp/tls:tls_private_key", "tofu:hashicorp/tls:PublicKey", "tofu:hashicorp/random:Integer", "tofu:hashicorp/local:File",
			"tofu:purlin/lab:Thing", "tofu:acme/go:Box", "tofu:acme/go:BoxLid", "tofu:acme/go:X",
		},
	}
	must(Add(t.Context(), request))
	files := snapshot(t, dir)
	if source := files[tlsSource]; strings.Contains(source, "SelfSignedCert") || !strings.Contains(source, "// Name of the algorithm") {
		t.Errorf("it has a type that was not added, or no comments:\n%s", source)
	}
	if source := files["gen/tofu/acme/go/purlin.gen.go"]; regexp.MustCompile(`(?m)^\s*(//go:|func init)`).MatchString(source) {
		t.Errorf("a description has become a directive:\n%s", source)
	}

	imported := must(value.ParseJSON([]byte(`{"name": "a", "size": 0.5, "secret_wo_version": 18446744073709551617, "ports": [80, 1.5],
		"tags": {"k": "v"}, "zones": ["z"], "payload": {"a": [1]}, "network": {"cidr": "c", "mtu": 1500}, "rule": [{"port": 1}],
		"limits": {"cpu": {"max": 2}}, "policy": {}}`))).Fields()
	imported["password"] = value.String("hunter2").Secret()
	declared := must(Declare(t.Context(), request, codegen.Declaration{Token: "tofu:purlin/lab:Thing", Name: "a", Inputs: imported}))
	if !strings.Contains(declared.Call, "18446744073709551617") || strings.Contains(declared.Call, "hunter2") {
		t.Errorf("the code loses digits, or shows a secret:\n%s", declared.Call)
	}
	write(t, filepath.Join(dir, "imported.go"),
		"package example\n"+declared.Imports+"\nfunc _(ctx *purlin.Context) error {\n"+declared.Call+"return nil\n}\n")

	const runtime = "github.com/purlin-iac/purlin"
	root := filepath.ToSlash(must(filepath.Abs("../..")))
	write(t, filepath.Join(dir, "go.mod"), "module example\ngo 1.26.8\nrequire "+runtime+" v0.0.0\nreplace "+runtime+` => "`+root+`"`)
	write(t, filepath.Join(dir, "uses.go"), string(must(os.ReadFile("testdata/hosted.go.txt"))))
	build := exec.CommandContext(t.Context(), "go", "build", "./...")
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestHostedOrderAndRepetitionChangeNothing(t *testing.T) {
	atOnce, inTurn := hostedProject(t), t.TempDir()
	must(add(t, atOnce, nil, "tofu:purlin/lab:Thing", "tofu:purlin/lab:Note"))
	must(add(t, inTurn, nil, "tofu:purlin/lab:lab_note"))
	must(add(t, inTurn, nil, "tofu:Purlin/Lab@2.0.0:Thing"))
	if diff := cmp.Diff(snapshot(t, atOnce), snapshot(t, inTurn)); diff != "" {
		t.Error(diff)
	}
	all := must(must(Open(atOnce, packages)).Added())
	if must(add(t, atOnce, nil, all...)).Changed || must(add(t, atOnce, nil)).Changed {
		t.Error("generating again changes the files")
	}
}

func TestAnotherVersionRegeneratesAndRepins(t *testing.T) {
	dir := hostedProject(t)
	check := func(when, version, revision string) {
		t.Helper()
		pinned := must(install.Pinned(dir))[install.Address{Namespace: "purlin", Name: "lab"}]
		source := strings.Join(strings.Fields(snapshot(t, dir)[labSource]), " ")
		if pinned != version || !strings.Contains(source, "Revision purlin.Output["+revision+"]") {
			t.Fatalf("%s: %s is pinned, and the code is\n%s", when, pinned, source)
		}
	}
	must(add(t, dir, nil, "tofu:purlin/lab@1.0.0:Thing"))
	must(add(t, dir, nil, "tofu:purlin/lab:Note"))
	check("with no version", "1.0.0", "string")

	if err := os.Remove(filepath.Join(dir, install.LockFile)); err != nil {
		t.Fatal(err)
	}
	must(add(t, dir, nil, "tofu:purlin/lab:Ticket"))
	check("with no lock file", "1.0.0", "string")

	for _, name := range []string{schemaFile, sourceFile} {
		if err := os.Remove(filepath.Join(dir, filepath.Dir(labSource), name)); err != nil {
			t.Fatal(err)
		}
	}
	must(add(t, dir, nil, "tofu:purlin/lab:Thing"))
	check("after a removal", "1.0.0", "string")
	if strings.Contains(snapshot(t, dir)[labSource], "Ticket") {
		t.Error("a removed type is back")
	}

	must(add(t, dir, nil, "tofu:purlin/lab@2.0.0"))
	check("with another version", "2.0.0", "purlin.Number")
}

func TestAFailedHostedAddChangesNothing(t *testing.T) {
	dir := hostedProject(t)
	must(add(t, dir, nil, "tofu:purlin/lab@1.0.0:Thing"))
	write(t, filepath.Join(dir, tlsSource), "package tls // the user's own")
	before := snapshot(t, dir)
	for want, types := range map[string][]string{
		"did you mean tofu:purlin/lab:Ticket?":          {"tofu:purlin/lab@2.0.0:Tickt"},
		"did you mean tofu:hashicorp/random:Pet?":       {"tofu:hashicorp/random:random_pat"},
		"no version 9.0.0":                              {"tofu:purlin/lab@9.0.0:Thing"},
		"a project has one version":                     {"tofu:purlin/lab@2.0.0:Thing", "tofu:purlin/lab@1.0.0:Note"},
		"is not the address of a provider":              {"tofu:../../x:Thing"},
		`unknown type "pubsub/v1:Topik"`:                {"tofu:purlin/lab@2.0.0", "pubsub/v1:Topik"},
		"this file is in the way, and Purlin did not w": {"tofu:purlin/lab@2.0.0", "tofu:hashicorp/random:Pet", "tofu:hashicorp/tls:PrivateKey"},
	} {
		_, err := add(t, dir, nil, types...)
		wantError(t, err, want)
		if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
			t.Fatalf("%v: %s", types, diff)
		}
	}
}

func TestAVersionThatLacksAnAddedType(t *testing.T) {
	dir := t.TempDir()
	must(add(t, dir, awkward{[]string{"go_box", "go_lid"}, []string{"go_box"}}.api("1.0.0"), "tofu:acme/go:Box", "tofu:acme/go:Lid"))
	_, err := add(t, dir, awkward{resources: []string{"go_box"}}.api("2.0.0"), "tofu:acme/go")
	wantError(t, err, "version 2.0.0 of acme/go has no Lid, which")

	// The data source only came with its resource.
	had := must(must(Open(dir, packages)).Added())
	must(add(t, dir, awkward{resources: []string{"go_box", "go_lid"}}.api("2.0.0"), had...))
	if now := must(must(Open(dir, packages)).Added()); len(had) != 4 || len(now) != 3 {
		t.Errorf("the project had %v, and has %v", had, now)
	}
}
