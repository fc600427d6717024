package catalog

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/schema"
)

func TestEveryAPIIsSound(t *testing.T) {
	resources := map[string]int{}
	for _, entry := range Entries() {
		api, err := Load(entry.Package, entry.Module())
		if err == nil {
			err = api.Check()
		}
		if err != nil {
			t.Fatalf("%s: %v", entry.Module(), err)
		}
		checkNoProse(t, api)
		for name, r := range api.Resources {
			if r.REST != nil && r.REST.Create == "" {
				if r.Lifecycle != schema.ReadOnly && r.Args.Find(r.REST.IDArg) == nil {
					t.Errorf("%s: no argument says what it belongs to", api.Token(name))
				}
				continue
			}
			resources[entry.Package]++
			if r.Kube != nil {
				if !r.Kube.Patch && api.Resources[name+"Patch"] == nil {
					t.Errorf("%s has no patch", api.Token(name))
				}
				continue
			}
			checkAddress(t, api, name)
		}
	}
	if resources[schema.Google] < 1900 || resources[schema.Kubernetes] < 100 {
		t.Errorf("too few resources: %v", resources)
	}
}

func checkNoProse(t *testing.T, api *schema.API) {
	t.Helper()
	for _, object := range api.Objects {
		for _, f := range object.Fields {
			if object.Doc+f.Doc != "" {
				t.Fatalf("%s: %s.%s holds the vendor's prose", api.Module(), object.Name, f.Name)
			}
		}
	}
}

var placeholder = regexp.MustCompile(`\{\+?(.*?)\}`)

func checkAddress(t *testing.T, api *schema.API, name string) {
	t.Helper()
	r := api.Resources[name]
	for _, match := range placeholder.FindAllStringSubmatch(r.REST.CreatePath+r.REST.SelfPath, -1) {
		if match[1] != "$id" && r.Args.Find(match[1]) == nil {
			t.Errorf("%s: no argument fills %s", api.Token(name), match[0])
		}
	}
	top, _, _ := strings.Cut(r.REST.IDArg, ".")
	hasNone := r.REST.IDStyle == schema.IDFromServer || r.REST.IDStyle == schema.IDOfParent
	if id := r.Args.Find(top); (id == nil) != hasNone || id != nil && id.Flags.Has(schema.Required) {
		t.Errorf("%s: the id is given by %s, in the argument %+v", api.Token(name), r.REST.IDStyle, id)
	}
}

func TestCoreTypes(t *testing.T) {
	for word, want := range map[string]map[string]schema.Flags{
		"compute/alpha:Reservation": {"zone": schema.Parameter, "requestId": schema.Parameter, "params": schema.InputOnly, "name": 0},
		"compute/alpha:Autoscaler":  {"target": schema.Required, "project": schema.Parameter},
		"compute/beta:NodeTemplate": {"region": schema.Parameter},
		"deploymentmanager/alpha:Deployment": {
			"createPolicy": schema.Parameter, "deletePolicy": schema.Parameter, "preview": schema.Parameter,
			"target": schema.InputOnly, "credential": schema.Secret,
		},
		"storage/v1:Bucket":      {"project": schema.Parameter, "location": 0},
		"core/v1:ConfigMapPatch": {"metadata": schema.Required, "binaryData": 0, "kind": schema.Constant},
	} {
		token, err := ResolveAmong(word, slices.Concat(Tokens(), LookupTokens()))
		if err != nil {
			t.Fatal(err)
		}
		api, r, err := Source().Resource(token)
		if err != nil {
			t.Fatal(err)
		}
		for name, flags := range want {
			if arg := r.Args.Find(name); arg == nil || arg.Flags != flags {
				t.Errorf("%s: %s is %+v, want flags %d", word, name, arg, flags)
			}
		}
		for _, f := range api.Objects[r.Object].Fields {
			if r.Args.Find(f.Name) == nil && !f.Flags.Has(schema.OutputOnly|schema.Lock) {
				t.Errorf("%s: the writable field %s is no argument", word, f.Name)
			}
		}
		for _, name := range []string{"id", "fingerprint", "selfLink", "paths", "updateMask", "autoscaler", "headerBypassBillingFilter"} {
			if r.Args.Find(name) != nil {
				t.Errorf("%s: %s is an argument", word, name)
			}
		}
	}
}

func TestResolve(t *testing.T) {
	for word, want := range map[string]string{
		"compute/alpha:Reservation":     "google-native:compute/alpha:Reservation",
		"kubernetes:batch/v1:Job":       "kubernetes:batch/v1:Job",
		"logging/v2:FolderSink":         "google-native:logging/v2:FolderSink",
		"batch/v1:Job":                  "write google-native:batch/v1:Job or kubernetes:batch/v1:Job",
		"compute/alpha:Reservaton":      "did you mean google-native:compute/alpha:Reservation?",
		"kubernetes:core/v1:Configmap":  "did you mean kubernetes:core/v1:ConfigMap?",
		"ConfigMapPatch":                "did you mean kubernetes:core/v1:ConfigMapPatch?",
		"qqqqqqqqqq/v9:Zzzzzzzzzzzzzzz": "next: run `purlin types WORD`",
		"":                              `unknown type ""`,
	} {
		got, err := ResolveAmong(word, slices.Concat(Tokens(), LookupTokens()))
		if err == nil && got != want || err != nil && (!strings.Contains(err.Error(), want) || !strings.Contains(want, " ")) {
			t.Errorf("%q: got %q, %v; want %s", word, got, err, want)
		}
	}
	if _, _, err := Source().Resource("google-native:compute/v1:Nothing"); !errors.Is(err, ErrUnknownType) {
		t.Errorf("an unknown token: %v", err)
	}
}

func TestLoadSharesOneCopy(t *testing.T) {
	var loads sync.WaitGroup
	apis := make([]*schema.API, 4)
	for i := range apis {
		loads.Go(func() { apis[i], _ = Load(schema.Google, "pubsub/v1") })
	}
	loads.Wait()
	for _, api := range apis {
		if api == nil || api != apis[0] {
			t.Fatalf("got %p and %p", api, apis[0])
		}
	}
}

func TestWriteIsRepeatableAndDropsProse(t *testing.T) {
	made := func(name, doc string) Sourced {
		return Sourced{API: &schema.API{Package: schema.Google, Name: name, Version: "v1", Objects: map[string]*schema.Object{
			"S": {Name: "S", Doc: doc, Fields: schema.Fields{{Name: "f", Type: schema.Type{Kind: schema.Bool}, Doc: doc}}},
		}}}
	}
	var first, second bytes.Buffer
	if err := errors.Join(Write(&first, []Sourced{made("a", "Words."), made("b", "")}),
		Write(&second, []Sourced{made("b", ""), made("a", "")})); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("order or prose changed the packed bytes")
	}
	c, err := open(first.String())
	if err != nil {
		t.Fatal(err)
	}
	got, err := c.loaders["google-native:a/v1"]()
	if diff := cmp.Diff(made("a", "").API, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

// BenchmarkLoad unpacks the largest API.
func BenchmarkLoad(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		c, err := open(packed)
		if err == nil {
			_, err = c.loaders["google-native:compute/alpha"]()
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
