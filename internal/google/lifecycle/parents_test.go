package lifecycle_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

func (w *world) check(token, inputs string, old *provider.Object) (provider.Checked, error) {
	return w.Check(w.t.Context(), provider.CheckRequest{URN: address(token, "x"), Inputs: w.tree(inputs), Old: old, Suffix: "abc1234"})
}

func (w *world) checked(token, inputs string, old *provider.Object) provider.Checked {
	w.t.Helper()
	checked, err := w.check(token, inputs, old)
	w.must(err)
	return checked
}

// configure begins a new run with the given settings.
func (w *world) configure(settings string) {
	var err error
	w.Provider, err = google.New(w.options)(w.t.Context(), provider.Config{Settings: w.tree(settings)})
	w.must(err)
}

func (w *world) numberOf(project string) string {
	return w.ask("GET", "/cloudresourcemanager.googleapis.com/v1/projects/"+project, "").Get("projectNumber").Text()
}

// fromCatalog spares a test of many types the adding of each.
func fromCatalog(t *testing.T) *world {
	w := newWorld(t)
	w.options.Schemas = catalog.Source()
	w.restart()
	return w
}

// withoutRequirements serves the catalog's types with only the arguments that place them.
type withoutRequirements struct{}

func (withoutRequirements) Resource(token string) (*schema.API, *schema.Resource, error) {
	api, resource, err := catalog.Source().Resource(token)
	if err != nil {
		return nil, nil, err
	}
	bare := *resource
	bare.Args = slices.Clone(bare.Args)
	for i, arg := range bare.Args {
		if !strings.Contains(bare.REST.SelfPath, "{"+arg.Name+"}") {
			bare.Args[i].Flags &^= schema.Required
		}
	}
	with := *api
	with.Resources = maps.Clone(api.Resources)
	with.Resources[bare.Name] = &bare
	return &with, &bare, nil
}

// family is a type that has a parent, and inputs that lack only that parent.
type family struct {
	token, arg string
	parent     resname.Template
	inputs     value.Object
	hosts      []string // what may precede a relative name
}

func familyOf(api *schema.API, r *schema.Resource) (family, bool) {
	version, self := resname.ParseTemplate(r.REST.SelfPath).Split()
	f := family{token: api.Module() + ":" + r.Name, inputs: value.Object{}, arg: r.REST.IDArg, parent: self}
	f.hosts = []string{"", "//" + api.Host() + "/", api.RootURL + api.ServicePath + version}
	switch r.Lifecycle {
	case schema.IAMMember:
		f.inputs = value.Object{"role": value.String("roles/viewer"), "member": value.String("allUsers")}
	case schema.Version:
		f.parent, f.inputs["secretData"] = self[:len(self)-2], value.String("s")
	case "", schema.Media, schema.Issued, schema.Cluster:
		own := slices.IndexFunc(self, func(part resname.Part) bool { return part.Var == "$id" })
		for _, part := range self[own+1:] {
			f.inputs = f.inputs.With(value.Keys(part.Var), value.String("A"))
		}
		for f.parent = self[:own]; len(f.parent) > 0 && f.parent[len(f.parent)-1].Var == ""; {
			f.parent = f.parent[:len(f.parent)-1]
		}
		if last := len(f.parent) - 1; last > 0 && f.parent[last-1].Var != "" { // resourcefiles/{type}
			return f, false
		} else if last > 0 {
			f.arg = f.parent[last].Var
		}
		if r.REST.IDStyle != schema.IDFromServer {
			f.inputs = f.inputs.With(value.Keys(strings.Split(r.REST.IDArg, ".")...), value.Unknown())
		}
	default:
		return f, false
	}
	last := len(f.parent) - 1
	return f, last >= 3 && !f.parent.IsPlace() && f.parent[last].Var != "" && r.Args.Find(f.arg).Type.Kind == schema.String
}

func TestEveryChildFollowsItsParentsFullName(t *testing.T) {
	w := newWorld(t)
	w.options.Schemas = withoutRequirements{}
	w.configure(`{"region":"default-region","zone":"default-zone"}`)
	swept := 0
	for _, token := range catalog.Tokens() {
		api, r, err := catalog.Source().Resource(token)
		if w.must(err); r.REST == nil {
			continue
		}
		if f, isChild := familyOf(api, r); isChild {
			swept++
			w.checkFamily(w.withWhatRulesRequire(f))
		}
	}
	if swept < 1000 {
		t.Errorf("only %d types were swept", swept)
	}
}

// withWhatRulesRequire adds the inputs that a rule requires, which withoutRequirements cannot lift.
func (w *world) withWhatRulesRequire(f family) family {
	token, _ := schema.ParseToken(schema.Google + ":" + f.token)
	api, version := token.API()
	facts, err := builtInRules.Facts(api, version, token.Name)
	w.must(err)
	for _, fact := range facts {
		if fact.Key == "required" && len(fact.Path) == 1 && f.inputs.At(fact.Path).IsNull() {
			f.inputs = f.inputs.With(fact.Path, value.Unknown())
		}
	}
	return f
}

var builtInRules quirks.Library

func (w *world) checkFamily(f family) {
	check := func(parent value.Value, more value.Object) (provider.Checked, error) {
		inputs := f.inputs.With(value.Keys(f.arg), parent).Clone()
		maps.Copy(inputs, more)
		return w.Check(w.t.Context(), provider.CheckRequest{URN: address(f.token, "x"), Inputs: inputs, Suffix: "abc1234"})
	}
	want := resname.Vars{}
	var above []string
	for i, part := range f.parent {
		want[part.Var] = fmt.Sprintf("other%d", i)
		if part.Var != "" && i < len(f.parent)-1 {
			above = append(above, part.Var)
		}
	}
	segments, _ := f.parent.Fill(want)
	name := resname.Join(segments)
	for _, host := range f.hosts {
		checked, err := check(value.String(host+name), nil)
		if err != nil {
			w.t.Errorf("%s under %s: %v", f.token, host+name, err)
			return
		}
		for _, arg := range above {
			if checked.Inputs[arg].Text() != want[arg] && checked.Private["place"].Text() != name {
				w.t.Errorf("%s under %s has the %s %s", f.token, host+name, arg, checked.Inputs[arg])
			}
		}
	}
	pending, err := check(value.Unknown(), nil)
	for _, arg := range above {
		if err != nil || pending.Inputs[arg].Text() != "" {
			w.t.Errorf("%s under an unknown parent has the %s %s: %v", f.token, arg, pending.Inputs[arg], err)
		}
		_, err := check(value.String(name), value.Object{arg: value.String("elsewhere")})
		if err == nil || !strings.Contains(err.Error(), "is not in the "+arg) {
			w.t.Errorf("%s under %s, with another %s: %v", f.token, name, arg, err)
		}
	}
}

func TestFormsOfAParentsName(t *testing.T) {
	w := fromCatalog(t)
	const grant = `"role":"roles/viewer","member":"allUsers"`
	acme, prod := w.numberOf("acme"), w.numberOf("prod")
	for _, tc := range []struct{ token, inputs, want string }{
		{"sqladmin/v1:Database", `{"name":"d","instance":"https://sqladmin.googleapis.com/sql/v1beta4/projects/prod/instances/i"}`,
			"projects/prod/instances/i/databases/d"},
		{"sqladmin/v1:Database", `{"name":"d","instance":"//cloudsql.googleapis.com/projects/prod/instances/i"}`, "projects/prod/instances/i/"},
		{"sqladmin/v1:Database", `{"name":"d","instance":"projects/` + acme + `/instances/i"}`, "projects/acme/instances/i/"},
		{"sqladmin/v1:Database", `{"name":"d","instance":"projects/` + prod + `/instances/i"}`, "projects/" + prod + "/instances/i/"},
		{"sqladmin/v1:Database", `{"name":"d","project":"prod","instance":"projects/` + prod + `/instances/i"}`, "projects/prod/instances/i/"},
		{"sqladmin/v1:Database", `{"name":"d","project":"acme","instance":"projects/` + prod + `/instances/i"}`, "is not in the project"},
		{"sqladmin/v1:Database", `{"name":"d","instance":"projects/-/instances/i"}`, "projects/acme/instances/i/"},
		{"container/v1:NodePool", `{"name":"n","clusterId":"https://container.googleapis.com/v1/projects/prod/zones/z/clusters/c"}`,
			"projects/prod/locations/z/clusters/c/"},
		{"cloudkms/v1:CryptoKey", `{"cryptoKeyId":"k","keyRingId":"locations/eu/keyRings/r"}`, "projects/acme/locations/eu/keyRings/r/"},
		{"cloudkms/v1:KeyRing", `{"keyRingId":"r","project":"own","location":"projects/prod/locations/eu"}`, "projects/own/locations/eu/"},
		{"cloudkms/v1:KeyRingCryptoKeyIamMember", `{` + grant + `,"name":"k","keyRingId":"projects/prod/locations/eu/keyRings/r"}`,
			"projects/prod/locations/eu/keyRings/r/cryptoKeys/k#"},
		{"cloudkms/v1:KeyRingCryptoKeyIamMember", `{` + grant + `,"name":"projects/a/locations/eu/keyRings/r/cryptoKeys/k",` +
			`"keyRingId":"projects/b/locations/eu/keyRings/r"}`, "is not in the project"},
		{"secretmanager/v1:SecretIamMember", `{` + grant + `,"project":"acme","name":"projects/` + prod + `/secrets/s"}`,
			"is not in the project"},
		{"secretmanager/v1:SecretVersion", `{"secretData":"x","secretId":"projects/prod/locations/eu/secrets/s"}`, "is not of the form"},
		{"storage/v1:BucketObject", `{"name":"o","bucket":"//storage.googleapis.com/projects/_/buckets/logs"}`, "/b/logs/o/o"},
	} {
		checked, err := w.check(tc.token, tc.inputs, nil)
		if got := fmt.Sprint(checked.Identity, " ", err); !strings.Contains(got, tc.want) {
			t.Errorf("%s %s: got %s, want %s", tc.token, tc.inputs, got, tc.want)
		}
	}
}

func TestAnExistingChildIsMovedOnlyOutOfTheWrongParent(t *testing.T) {
	const database = "sqladmin/v1:Database"
	w := fromCatalog(t)
	old := w.checked(database, `{"name":"d","instance":"i"}`, nil).Object
	for _, project := range []string{"acme", w.numberOf("acme")} {
		kept := w.checked(database, `{"name":"d","instance":"projects/`+project+`/instances/i"}`, &old)
		if kept.Identity != old.Identity || kept.Warnings != nil || kept.Defaults != nil {
			t.Errorf("under the project %s it became %+v", project, kept)
		}
	}
	moved := w.checked(database, `{"name":"d","instance":"projects/prod/instances/i"}`, &old)
	diff, err := w.Plan(t.Context(),
		provider.PlanRequest{URN: address(database, "x"), Old: &old, New: &moved.Object, Effort: provider.ChangesOnly})
	if w.must(err); len(diff.Changes) != 1 || !diff.Changes[0].Replace || !strings.Contains(fmt.Sprint(moved.Warnings), "give that id alone") {
		t.Errorf("got the changes %v and the warnings %q", diff.Changes, moved.Warnings)
	}
}

func TestAChangedDefaultMovesNothing(t *testing.T) {
	for token, tc := range map[string]struct{ inputs, defaults string }{
		"compute/v1:Disk":                {`{"name":"d"}`, "map[project:acme zone:z1]"},
		"storage/v1:Bucket":              {`{"name":"logs"}`, "map[project:acme]"},
		"cloudkms/v1:KeyRing":            {`{"keyRingId":"r","project":"named"}`, "map[region:r1]"},
		"serviceusage/v1:Service":        {`{"service":"run.googleapis.com"}`, "map[project:acme]"},
		"secretmanager/v1:SecretVersion": {`{"secretId":"s","secretData":"x"}`, "map[project:acme]"},
		"run/v2:ServiceIamMember":        {`{"name":"s","role":"roles/viewer","member":"allUsers"}`, "map[project:acme region:r1]"},
		"pubsub/v1:TopicIamMember":       {`{"name":"projects/p/topics/t","role":"roles/viewer","member":"allUsers"}`, "map[]"},
	} {
		w := fromCatalog(t)
		w.configure(`{"region":"r1","zone":"z1"}`)
		old := w.checked(token, tc.inputs, nil)
		w.configure(`{"project":"next","region":"r2","zone":"z2"}`)
		now := w.checked(token, tc.inputs, &old.Object)
		if !value.Equal(old.Inputs.Value(), now.Inputs.Value()) || old.Defaults != nil || fmt.Sprint(now.Defaults) != tc.defaults {
			t.Errorf("%s: went from %s to %s, with the defaults %v", token, old.Inputs.Value(), now.Inputs.Value(), now.Defaults)
		}
	}
}

func TestAPlaceThatIsNoLongerNamedIsKept(t *testing.T) {
	w := fromCatalog(t)
	w.configure(`{"zone":"z1"}`)
	old := w.checked("compute/v1:Disk", `{"name":"d","zone":"z1"}`, nil).Object
	maps.Copy(old.Private, w.checked("compute/v1:Disk", `{"name":"d"}`, &old).Private) // as the engine stores it
	w.configure(`{"zone":"z2"}`)
	if now := w.checked("compute/v1:Disk", `{"name":"d"}`, &old); now.Identity != old.Identity {
		t.Errorf("the disk moved to %s", now.Identity)
	}
}

func TestANewChildJoinsAParentThatStayed(t *testing.T) {
	const ring, ringInputs = "cloudkms/v1:KeyRing", `{"keyRingId":"r"}`
	w := fromCatalog(t)
	w.configure(`{"region":"r1"}`)
	old := w.checked(ring, ringInputs, nil).Object
	w.configure(`{"project":"next","region":"r2"}`)
	wantChildrenIn := func(parent provider.Checked) {
		t.Helper()
		key := w.checked("cloudkms/v1:CryptoKey", `{"keyRingId":"r","cryptoKeyId":"k"}`, nil)
		grant := w.checked("cloudkms/v1:KeyRingCryptoKeyIamMember", `{"keyRingId":"r","name":"k","role":"roles/viewer","member":"allUsers"}`, nil)
		if !strings.HasPrefix(key.Identity, parent.Identity) || !strings.HasPrefix(grant.Identity, key.Identity) {
			t.Errorf("%s and %s are not in %s", key.Identity, grant.Identity, parent.Identity)
		}
	}
	wantChildrenIn(w.checked(ring, ringInputs, &old))
	w.configure(`{"project":"next","region":"r2"}`)
	w.checked(ring, ringInputs, &old)
	wantChildrenIn(w.checked(ring, ringInputs, nil)) // a replacement follows the default
}
