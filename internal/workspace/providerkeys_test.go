package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/value"
)

// The settings come as auto gives them, and no provider is in use.
func TestASettingMeantForAProviderIsNotPassedOver(t *testing.T) {
	for settings, want := range map[string]string{
		`{"gcp:project":"p"}`:                                "google:project",
		`{"gcp:projct":"p"}`:                                 "google:project",
		`{"gcp:project_id":"p"}`:                             "google:project",
		`{"gogle:project":"p"}`:                              "google:project",
		`{"Google:project":"p"}`:                             "google:project",
		`{"google.project":"p"}`:                             "google:project",
		`{"google_native:zone":"z"}`:                         "google:zone",
		`{"GOOGLE_REGION":"r"}`:                              "google:region",
		`{"google":{"project":"p"}}`:                         "google:project",
		`{"google:projct":"p"}`:                              `did you mean "google:project"`,
		`{"google:Project":"p"}`:                             `did you mean "google:project"`,
		`{"google:colour":"p"}`:                              "no such setting",
		`{"k8s:context":"c"}`:                                "kubernetes:context",
		`{"kube:kubeContext":"c"}`:                           "kubernetes:context",
		`{"kuberentes:namespace":"n"}`:                       "kubernetes:namespace",
		`{"kubernetes":{"namespace":"n"}}`:                   "kubernetes:namespace",
		`{"kubernetes:contxt":"c"}`:                          `did you mean "kubernetes:context"`,
		`{"gcp:project":"p","google:project":"q"}`:           "google:project",
		`{"google-native:project":"p","google:project":"q"}`: "the same setting",

		`{"gcp:project":"p","google:project":"p"}`:                         "",
		`{"google-native:project":"p","kubernetes:skipAwait":"true"}`:      "",
		`{"project":"p","region":"r","gcpProject":"p","gcp_project":"p"}`:  "",
		`{"github:project":"p","app:namespace":"n","gke:zone":"z"}`:        "",
		`{"k8s:replicas":"3","gcp:node":"n","google.clientId":"c"}`:        "",
		`{"kubernetes":{"version":"1.30"},"google":"yes","toggle:a":"on"}`: "",
	} {
		parsed, err := value.ParseJSON([]byte(settings))
		if err != nil {
			t.Fatal(err)
		}
		env := map[string]string{"PURLIN_STATE": filepath.Join(t.TempDir(), "state.db")}
		embedded := &Embedded{Project: "shop", Config: parsed.Fields()}
		w, err := Open(t.Context(), Options{Packages: builtin.Registry(), Stack: "dev", Embedded: embedded,
			Getenv: func(name string) string { return env[name] }})
		if err != nil {
			t.Fatal(err)
		}
		_, err = w.Stack.Config()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
