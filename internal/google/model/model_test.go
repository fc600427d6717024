package model

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	bucket     = "storage/v1:Bucket"
	disk       = "compute/v1:Disk"
	subnetwork = "compute/v1:Subnetwork"
	secret     = "secretmanager/v1:Secret"
)

var builtInRules quirks.Library

func kindUnder(t *testing.T, library *quirks.Library, token string) *Kind {
	t.Helper()
	api, resource, err := catalog.Source().Resource("google-native:" + token)
	if err != nil {
		t.Fatal(err)
	}
	k, err := NewKind(catalog.Source(), library, api, resource)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func kindOf(t *testing.T, token string) *Kind { return kindUnder(t, &builtInRules, token) }

// comparerOf is for the object x in the project p, whose number is 7.
func comparerOf(k *Kind) Comparer {
	at := Address{"project": "p", "zone": "z", "region": "r", OwnID: "x"}
	return NewComparer(k, at, func(project string) (string, error) {
		if project != "p" {
			return "", errors.New("no such project")
		}
		return "7", nil
	})
}

// tree reads JSON in the tagged form, which can hold secrets and unknowns.
func tree(t *testing.T, text string) value.Object {
	t.Helper()
	var object value.Object
	if err := object.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return object
}

func TestNames(t *testing.T) {
	const inZone = "//compute.googleapis.com/projects/p/zones/z/disks/d"
	for _, tc := range []struct{ token, text, identity string }{
		{disk, "projects/p/zones/z/disks/d", inZone},
		{disk, "https://www.googleapis.com/compute/beta/projects/p/zones/z/disks/d", inZone},
		{disk, "projects/p/global/networks/d", ""},
		{disk, "https://example.com/compute/v1/projects/p/zones/z/disks/d", ""},
		{bucket, "b/logs", "//storage.googleapis.com/b/logs"},
		{"container/v1:Cluster", "projects/p/zones/z/clusters/c", "//container.googleapis.com/projects/p/locations/z/clusters/c"},
	} {
		names, got := kindOf(t, tc.token).Names, ""
		if at, ok := names.Parse(tc.text); ok {
			got = names.Identity(at)
		}
		if got != tc.identity {
			t.Errorf("%s is %q, want %q", tc.text, got, tc.identity)
		}
	}
}

func TestRoutes(t *testing.T) {
	for _, tc := range []struct {
		token, rules, field, old, new string
		want                          way
	}{
		{bucket, "", "storageClass", "STANDARD", "NEARLINE", byUpdate},
		{bucket, "", "location", "US", "EU", byReplacing},
		{bucket, "", "name", "a", "b", byReplacing},
		{disk, "", "sizeGb", "10", "20", bySetter},
		{disk, "", "sizeGb", "20", "10", noWay},
		{"deploymentmanager/v2:Deployment", "", "deletePolicy", "DELETE", "ABANDON", noCall},
		{bucket, "createOnly: [versioning]", "versioning.enabled", "true", "false", noWay},
		{bucket, "{createOnly: [website], mutable: [website.notFoundPage]}", "website.notFoundPage", "a", "b", byUpdate},
		{bucket, "{replace: [website], mutable: [website.notFoundPage]}", "website.notFoundPage", "a", "b", byUpdate},
		{bucket, "{replace: [website], mutable: [website.notFoundPage]}", "website.mainPageSuffix", "a", "b", byReplacing},
	} {
		library := &builtInRules
		if tc.rules != "" {
			file := &fstest.MapFile{Data: []byte("types:\n  Bucket:\n    " + tc.rules)}
			library = &quirks.Library{Dir: "quirks", FS: fstest.MapFS{"quirks/storage.yaml": file}}
		}
		change := value.Change{Path: dotted(tc.field), Old: value.String(tc.old), New: value.String(tc.new)}
		if got := kindUnder(t, library, tc.token).Routes.route(change).way; got != tc.want {
			t.Errorf("%+v: got way %d", tc, got)
		}
	}
}

func TestSame(t *testing.T) {
	const link = `"https://www.googleapis.com/compute/v1/projects/p/global/networks/n"`
	for _, tc := range []struct {
		token, field, a, b string
		want               bool
	}{
		{bucket, "location", `"us"`, `"US"`, true},
		{bucket, "defaultEventBasedHold", `false`, `null`, true},
		{bucket, "labels", `{"a":""}`, `{}`, false},
		{disk, "sizeGb", `10`, `"10"`, true},
		{disk, "description", `"a"`, `"A"`, false},
		{disk, "architecture", `"ARCHITECTURE_UNSPECIFIED"`, `null`, false},
		{subnetwork, "network", `"global/networks/n"`, link, true},
		{subnetwork, "network", `"projects/7/global/networks/n"`, link, true},
		{subnetwork, "network", `"projects/8/global/networks/n"`, link, false},
		{secret, "ttl", `"60s"`, `"60.000s"`, true},
	} {
		pair := tree(t, `{"a":`+tc.a+`,"b":`+tc.b+`}`)
		if got := comparerOf(kindOf(t, tc.token)).same(dotted(tc.field), pair["a"], pair["b"]); got != tc.want {
			t.Errorf("%+v: got %t", tc, got)
		}
	}
}

func planOf(t *testing.T, token, old, next string) (provider.Plan, error) {
	t.Helper()
	req := provider.PlanRequest{Old: &provider.Object{Inputs: tree(t, old), Outputs: tree(t, old)},
		New: &provider.Object{Inputs: tree(t, next)}}
	return comparerOf(kindOf(t, token)).Differ().Diff(req)
}

func TestDiff(t *testing.T) {
	for _, tc := range []struct{ token, old, new, want string }{
		{bucket, `{"location":"us"}`, `{"location":"US"}`, ""},
		{bucket, `{"labels":{"a":"1","b":"2"}}`, `{"labels":{"a":"1","c":"3"}}`, "labels.b labels.c"},
		{bucket, `{"labels":{"$secret":{"a":"1"}}}`, `{"labels":{"$secret":{"b":"1"}}}`, "labels"},
		{bucket, `{"location":"US"}`, `{"location":"EU"}`, "location replaces"},
		{disk, `{"sizeGb":"20"}`, `{"sizeGb":"10"}`, "sizeGb refused"},
	} {
		plan, err := planOf(t, tc.token, tc.old, tc.new)
		var words []string
		for _, change := range plan.Changes {
			words = append(words, change.Path.String())
			if change.Replace {
				words = append(words, "replaces")
			}
		}
		if provider.IsNotInPlace(err) {
			words = append(words, "refused")
		} else if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(words, " "); got != tc.want {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestBodiesAndMasks(t *testing.T) {
	for _, tc := range []struct{ token, old, new, live, want string }{
		{bucket, `{"labels":{"a":"1"}}`, `{"labels":{"b":"2"}}`, "", `PATCH  {"labels":{"a":null,"b":"2"}}`},
		{
			secret, `{"labels":{"a":"1"}}`, `{"labels":{"a":"2"}}`, `{"labels":{"a":"1","theirs":"3"},"etag":"e"}`,
			`PATCH updateMask=labels {"etag":"e","labels":{"a":"2","theirs":"3"}}`,
		},
		{disk, `{"sizeGb":"10"}`, `{"sizeGb":"20"}`, "", `POST  {"sizeGb":"20"}`},
	} {
		compare, live := comparerOf(kindOf(t, tc.token)), tree(t, cmp.Or(tc.live, tc.old))
		old, next := provider.Object{Inputs: tree(t, tc.old), Outputs: live}, provider.Object{Inputs: tree(t, tc.new)}
		update := NewUpdate(compare, old, next, compare.Differ().Edits(old, next.Inputs), nil)
		if len(update.Steps) != 1 {
			t.Fatalf("%+v: got %d steps", tc, len(update.Steps))
		}
		draft := update.NewDraft(update.Steps[0], live)
		build := func() (transport.Request, error) { return draft.General(false) }
		if setter := update.Steps[0].Setter; setter != nil {
			build = func() (transport.Request, error) { return draft.Set(setter) }
		}
		req, err := build()
		if got := fmt.Sprint(req.Verb, " ", req.Query.Encode(), " ", string(req.Body.JSON())); got != tc.want || err != nil {
			t.Errorf("got %s and %v, want %s", got, err, tc.want)
		}
	}
}

func TestDrift(t *testing.T) {
	for _, tc := range []struct{ inputs, live, want string }{
		{`{"location":"us"}`, `{"location":"US"}`, `{"location":"us"}`},
		{`{"labels":{"a":"1"}}`, `{"labels":{"a":"1","theirs":"2"}}`, `{"labels":{"a":"1"}}`},
		{`{"labels":{"a":"1"}}`, `{"labels":{"a":"2"}}`, `{"labels":{"a":"2"}}`},
		{`{"storageClass":"NEARLINE"}`, `{"storageClass":"STANDARD"}`, `{"storageClass":"STANDARD"}`},
	} {
		got := comparerOf(kindOf(t, bucket)).Observer().drifted(tree(t, tc.inputs), Baseline{}, tree(t, tc.live))
		if got.Value().String() != tc.want {
			t.Errorf("%+v: got %s", tc, got.Value())
		}
	}
}
