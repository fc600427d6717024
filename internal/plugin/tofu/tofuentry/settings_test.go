package tofuentry

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// sameSettings gives every provider one schema of settings.
type sameSettings struct{}

func (sameSettings) Resource(string) (*schema.API, *schema.Resource, error) {
	text := schema.Type{Kind: schema.String}
	api := &schema.API{Objects: map[string]*schema.Object{
		"Cert": {Fields: schema.Fields{{Name: "file", Type: text}, {Name: "inline", Type: text, Flags: schema.Secret}}},
	}}
	return api, &schema.Resource{Args: schema.Fields{
		{Name: "cert", Type: schema.Type{Kind: schema.Struct, Ref: "Cert"}},
		{Name: "host", Type: text},
		{Name: "login", Type: text, Flags: schema.Secret},
		{Name: "port", Type: schema.Type{Kind: schema.Float}},
	}}, nil
}

func registryWith(sources ...string) registry.Registry {
	files := fstest.MapFS{}
	for _, source := range sources {
		files["gen/tofu/"+source+"/purlin-schema.json"] = &fstest.MapFile{}
	}
	native := &registry.Entry{Name: "google-native", Settings: registry.Settings{Prefixes: []string{"google:"}}}
	env := registry.Env{Project: registry.Project{FS: files}, Schemas: sameSettings{}}
	return registry.Registry{Listed: []*registry.Entry{native, New()}}.For(func(*registry.Entry) registry.Env { return env })
}

func TestWhoseKeyItIs(t *testing.T) {
	packages := registryWith("acme/shelf", "hashicorp/google")
	for key, want := range map[string]string{
		"shelf:host":                    "tofu:acme/shelf host",
		"tofu:acme/shelf:host":          "tofu:acme/shelf host",
		"google:project":                "google-native project",
		"tofu:hashicorp/google:project": "tofu:hashicorp/google project",
		"postgresql:host":               "",
		"shelf":                         "",
	} {
		got := ""
		if entry, name := packages.Owner(key); entry != nil {
			got = entry.Name + " " + name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", key, got, want)
		}
	}
}

func TestSettingsAreChecked(t *testing.T) {
	packages := registryWith("acme/shelf", "acme/dns", "hashicorp/dns")
	for _, tc := range []struct{ key, text, want string }{
		{"shelf:port", "5432", ""},
		{"shelf:cert", `{"file": "a"}`, ""},
		{"tofu:acme/dns:host", "a", ""},
		{"shelf:port", "many", "give a number"},
		{"shelf:cert", "a", "an object in JSON"},
		{"shelf:hots", "a", `did you mean "shelf:host"?`},
		{"shelf:cert.file", "a", "give shelf:cert whole"},
		{"dns:host", "a", "tofu:acme/dns:host or tofu:hashicorp/dns:host"},
		{"tofu:acme/shelv:host", "a", `did you mean "tofu:acme/shelf:host"?`},
	} {
		entry, _ := packages.Owner(tc.key)
		err := entry.Settings.Check(tc.key, value.String(tc.text))
		if (err == nil) != (tc.want == "") || !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%s = %s: got %v, want %q", tc.key, tc.text, err, tc.want)
		}
	}
}

func TestWhichSettingsAreSecret(t *testing.T) {
	packages := registryWith("acme/shelf", "hashicorp/google")
	for _, tc := range []struct {
		key, text string
		want      bool
	}{
		{"shelf:login", "a", true},
		{"shelf:host", "db.internal", false},
		{"shelf:host", "https://me:hunter2@db.internal", true},
		{"shelf:cert", `{"file": "a"}`, false},
		{"shelf:cert", `{"inline": "a"}`, true},
		{"tofu:hashicorp/google:external_credentials", `{"audience": "a"}`, true},
	} {
		if got := packages.IsCredential(tc.key, tc.text); got != tc.want {
			t.Errorf("%s = %s: got %v", tc.key, tc.text, got)
		}
	}
}
