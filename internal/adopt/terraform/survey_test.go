package terraform

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/model"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// configuration is a folder in which the real OpenTofu has applied one of testdata.
type configuration struct {
	t   *testing.T
	dir string
}

func apply(t *testing.T, name string, args ...string) configuration {
	c := configuration{t, t.TempDir()}
	t.Setenv(install.MirrorVariable, tofutest.Mirror(t))
	must(t, os.CopyFS(c.dir, os.DirFS(filepath.Join("testdata", name))))
	c.run("tofu", "init", "-plugin-dir", tofutest.Mirror(t))
	c.run("tofu", append([]string{"apply", "-auto-approve"}, args...)...)
	return c
}

func (c configuration) run(program string, args ...string) string {
	c.t.Helper()
	if program == "tofu" {
		program = tofutest.OpenTofu(c.t)
	}
	cmd := exec.CommandContext(c.t.Context(), program, args...)
	cmd.Dir, cmd.Env = c.dir, []string{"HOME=" + c.dir, "CHECKPOINT_DISABLE=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func (c configuration) state() *State {
	file, err := os.Open(filepath.Join(c.dir, "terraform.tfstate"))
	must(c.t, err)
	defer file.Close()
	state, err := Read(file, file.Name())
	must(c.t, err)
	return state
}

func newWorkspace(t *testing.T) *workspace.Workspace {
	made, err := project.New(filepath.Join(t.TempDir(), "shop"))
	must(t, err)
	getenv := func(name string) string {
		return map[string]string{install.MirrorVariable: os.Getenv(install.MirrorVariable)}[name]
	}
	w, err := workspace.Open(t.Context(), workspace.Options{Dir: made.Dir, Stack: "dev", Packages: builtin.Registry(), Getenv: getenv})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func byAddress(s *Survey) (found map[string]adopt.Found, managed map[string]bool, left map[string]string) {
	found, managed, left = map[string]adopt.Found{}, map[string]bool{}, map[string]string{}
	for _, f := range s.Estate.Objects {
		found[f.Address], managed[f.Address] = f, true
	}
	for _, l := range s.Estate.LeftOut {
		left[l.Address] = l.Reason
	}
	return found, managed, left
}

func TestCarriesOverWhatNoImportCould(t *testing.T) {
	c := apply(t, "odd")
	state, w := c.state(), newWorkspace(t)
	allowed := []string{"hashicorp/random", "hashicorp/tls", "registry.terraform.io/hashicorp/local"}
	survey, err := NewSurvey(t.Context(), w, state, Options{Dir: c.dir, Allow: allowed})
	must(t, err)
	found, managed, left := byAddress(survey)
	if len(left) != 1 || left["terraform_data.d"] == "" {
		t.Fatalf("left out: %q", left)
	}
	for _, instance := range state.Instances {
		for _, name := range []string{"id", "result", "hex", "private_key_pem", "cert_pem", "content"} {
			if f, ok := found[instance.Address()]; ok && !value.Equal(f.Object.Outputs[name], instance.Attributes[name]) {
				t.Errorf("%s: %s has changed", f.Address, name)
			}
		}
	}
	same(t, found["random_password.db[1]"].Object.Inputs.Value().String(), `{"length":20,"special":false}`)
	same(t, found["local_file.env"].Object.Inputs["content"].IsSecret(), true)
	same(t, found["local_file.pub"].Object.Inputs["content"].IsSecret(), false)
	if _, err := os.Stat(filepath.Join(w.Project.Dir, found["local_file.pub"].Object.Inputs["filename"].Text())); err != nil {
		t.Errorf("the file's path does not lead to it from the project: %v", err)
	}

	inner := found[`module.app["us.1"].module.inner[1].random_password.this`]
	same(t, strings.Join(inner.Module, "/"), "app-us.1/inner-1")
	same(t, strings.Join(inner.DependsOn, " "), `module.app["us.1"].random_pet.this random_pet.name`)
	same(t, strings.Join(found["random_uuid.after"].DependsOn, " "), "random_uuid.u")
	same(t, strings.Join(found["local_file.pub"].DependsOn, " "), "tls_private_key.ca")
	same(t, found["tls_private_key.ca"].Provider, "tls-b")
	same(t, found["random_pet.name"].Provider, "") // it has no settings to differ in

	// The addresses, through a shell, make the real OpenTofu forget exactly what was adopted.
	var words []string
	for _, command := range survey.Handover(managed).Commands {
		words = append(words, strings.TrimPrefix(command, "terraform state rm "))
	}
	c.run("/bin/sh", "-c", `"$0" state rm `+strings.Join(words, " "), tofutest.OpenTofu(t))
	same(t, c.run("tofu", "state", "list"), "data.tls_public_key.ca\nterraform_data.d\n")
}

func TestSettingsAliasesAndUnsoundObjects(t *testing.T) {
	here, there := tofutest.NewWorld(t), tofutest.NewWorld(t)
	c := apply(t, "lab", "-var", "here="+here.Dir, "-var", "there="+there.Dir)
	c.run("tofu", "taint", `lab_ticket.t["tainted"]`)
	for id, object := range here.Objects() {
		if object["name"] == "gone" {
			here.Remove(id)
		}
	}
	before := len(here.Calls())
	options := Options{Dir: c.dir, Allow: []string{"purlin/lab"}}
	w := newWorkspace(t)
	_, err := NewSurvey(t.Context(), w, c.state(), options)
	wantError(t, err, "--set 'lab:dir=VALUE'", "--set 'lab.there:dir=VALUE'")
	pinned, err := install.Pinned(w.Project.Dir)
	must(t, err)
	same(t, pinned[install.Address{Namespace: "purlin", Name: "lab"}], tofutest.OldLab.Version) // from the lock file

	options.Allow = []string{"purlin/lab@" + tofutest.Lab.Version}
	options.Set = []string{"lab:dir=" + here.Dir, "lab.there:dir=" + there.Dir, "lab:token=made-up"}
	survey, err := NewSurvey(t.Context(), newWorkspace(t), c.state(), options)
	must(t, err)
	found, managed, left := byAddress(survey)
	full := found["lab_thing.full"].Object
	if full == nil {
		t.Fatalf("left out: %q", left)
	}
	same(t, full.Version.Schema, 1)
	same(t, full.Outputs["revision"].Kind(), value.KindNumber)
	same(t, full.Inputs["tags"].String(), `{"hidden":"[secret]","open":"plain"}`)
	same(t, full.Inputs["network"].String(), `{"cidr":"[secret]"}`)
	same(t, full.Inputs["enabled"].String(), "false")
	same(t, full.Inputs["rule"].String(), `[{"port":80,"protocol":"tcp"},{"port":53,"protocol":"udp"}]`)
	same(t, full.Private["exactState"].IsSecret(), true)
	note := found["lab_note.far"]
	same(t, string(model.Record{Private: note.Object.Private}.Identity().JSON), `{"name":"far"}`)
	same(t, note.Provider, "lab-there")
	same(t, survey.Estate.Providers[0].Settings["dir"].Text(), there.Dir)
	same(t, survey.Estate.Settings["tofu:purlin/lab:token"].IsSecret(), true)
	same(t, strings.Contains(left[`lab_ticket.t["gone"]`], "is gone"), true)
	same(t, strings.Contains(left[`lab_ticket.t["tainted"]`], "is tainted"), true)
	for _, call := range here.Calls()[before:] {
		if verb, _, _ := strings.Cut(call, " "); !slices.Contains([]string{"configure", "upgrade", "read", "plan"}, verb) {
			t.Errorf("the adoption called %s", call)
		}
	}

	// A removed block cannot spare the tainted ticket, so the adopted one needs a command.
	handover := survey.Handover(managed)
	same(t, strings.Join(handover.RemovedLacks, "\n"), `tofu state rm 'lab_ticket.t["kept"]'`)
	source, err := os.ReadFile(filepath.Join(c.dir, "main.tf"))
	must(t, err)
	providers, _, _ := strings.Cut(string(source), "resource ")
	must(t, os.WriteFile(filepath.Join(c.dir, "main.tf"), []byte(providers+handover.Removed), 0o600))
	plan := c.run("tofu", "plan", "-no-color", "-var", "here="+here.Dir, "-var", "there="+there.Dir)
	same(t, strings.Contains(plan, "2 to forget"), true)
}

func stateOf(t *testing.T, resources ...string) *State {
	state, err := Read(strings.NewReader(`{"version": 4, "resources": [`+strings.Join(resources, ",")+`]}`), "state")
	must(t, err)
	return state
}

func resource(source, name, instances string) string {
	return `{"mode": "managed", "type": "x_y", "name": "` + name + `",
		"provider": "provider[\"` + source + `\"]", "instances": [` + instances + `]}`
}

func TestRunsNoProviderUnasked(t *testing.T) {
	t.Setenv(install.MirrorVariable, t.TempDir()) // empty, so any attempt to install says so
	t.Setenv(install.RegistryVariable, "")
	const one = `{"attributes": {"id": "a"}}`
	public, foreign := stateOf(t, resource("registry.terraform.io/acme/x", "r", one)), stateOf(t, resource("tf.invalid/acme/x", "r", one))
	w := newWorkspace(t)
	try := func(state *State, options Options) error {
		_, err := NewSurvey(t.Context(), w, state, options)
		return err
	}
	wantError(t, try(public, Options{Allow: []string{"acme/other"}}), "--allow-provider acme/x")
	wantError(t, try(public, Options{Confirm: errors.New}), "has not added: acme/x")
	wantError(t, try(foreign, Options{Allow: []string{"acme/x"}}), "--allow-provider tf.invalid/acme/x")
	must(t, try(foreign, Options{Skip: []string{"tf.invalid/acme/x"}}))

	sources := []*source{{Provider: foreign.Instances[0].Provider}}
	allowed := Options{Allow: []string{"tf.invalid/acme/x"}}
	wantError(t, agree(sources, nil, allowed, func(string) string { return "" }), "has not been told to use")
	told := func(name string) string {
		return map[string]string{install.RegistryVariable: "https://tf.invalid"}[name]
	}
	must(t, agree(sources, nil, allowed, told))
	pinned := map[install.Address]string{{Namespace: "acme", Name: "x"}: "1.0.0"}
	must(t, agree([]*source{{Provider: public.Instances[0].Provider}}, pinned, Options{}, told))
	wantError(t, agree(sources, pinned, Options{}, told), "--allow-provider")
}

// byIDs maps each instance to a bucket for each word of its id.
type byIDs struct{}

func (byIDs) Map(_ context.Context, instances []*Instance) (map[*Instance]Mapping, error) {
	mappings := map[*Instance]Mapping{}
	for _, instance := range instances {
		var mapping Mapping
		for id := range strings.FieldsSeq(instance.Text("id")) {
			mapping.Objects = append(mapping.Objects, Native{Token: "google-native:storage/v1:Bucket", ID: id})
		}
		mappings[instance] = mapping
	}
	return mappings, nil
}

func TestHandsOverOnlyWhatIsWhollyAdopted(t *testing.T) {
	const google = "registry.terraform.io/hashicorp/google"
	state := stateOf(t,
		resource(google, "keyed", `{"index_key": 0, "attributes": {"id": "a", "project": "acme"}}, {"index_key": 1, "attributes": {"id": "b"}}`),
		resource(google, "again", `{"attributes": {"id": "a"}}`),
		resource(google, "two", `{"attributes": {"id": "c d", "uses": "b"}, "dependencies": ["x_y.keyed"]}`),
		resource(google, "replaced", `{"attributes": {"id": "e"}, "dependencies": ["x_y.keyed"]}, {"deposed": "01", "attributes": {"id": "f"}}`),
	)
	survey, err := NewSurvey(t.Context(), newWorkspace(t), state, Options{Mappers: []Mapper{byIDs{}}, Set: []string{"google:region=us-east1"}})
	must(t, err)
	found, managed, left := byAddress(survey)
	same(t, len(found), 5)
	same(t, strings.Contains(left["x_y.replaced (deposed object 01)"], "deposed"), true)
	same(t, strings.Join(found["x_y.two (1 of 2)"].DependsOn, " "), "x_y.keyed[1]")
	same(t, strings.Join(found["x_y.replaced"].DependsOn, " "), "x_y.keyed[0] x_y.keyed[1]")
	same(t, survey.Estate.Settings["google:project"].Text(), "acme")
	same(t, survey.Estate.Settings["google:region"].Text(), "us-east1")

	delete(managed, "x_y.two (2 of 2)")
	handover := survey.Handover(managed)
	same(t, strings.Join(handover.Forget, " "), "x_y.keyed[0] x_y.keyed[1] x_y.again")
	same(t, strings.Join(handover.Later, " "), "x_y.replaced")
	same(t, strings.Join(handover.Stays, ", "), "x_y.replaced (deposed object 01), x_y.two")
}
