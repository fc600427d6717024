package charts

import (
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestMain(m *testing.M) { purlincli.Main(m, new(controlplanetest.Shared)) }

func wantRuns(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the hooks were\n  %q\nwant\n  %q", got, want)
	}
}

// Each hook reports the versions that it found in two ConfigMaps: settings is the chart's, and plan is a hook itself.
func TestEveryKindOfHook(t *testing.T) {
	const login = "Secret trial/app-login"
	tr := newTrial(t, "testdata/shop", map[string][]string{login: {"data.password", `data["ca.crt"]`}})
	wantRuns(t, tr.deploy(t, "install", map[string]any{"version": "1"}, ""),
		"prepare settings= plan=", "migrate settings= plan=1", "announce settings=1 plan=1", "probe settings=1 plan=1")
	drawn := tr.ours.objects(t)[login]

	wantRuns(t, tr.deploy(t, "upgrade", map[string]any{"version": "2", "cache": map[string]any{"enabled": true}}, ""),
		"backup-2 settings=1 plan=1", "migrate settings=1 plan=2", "announce settings=2 plan=2", "warm")
	wantRuns(t, tr.deploy(t, "upgrade", map[string]any{"version": "3"}, "migrate"),
		"backup-3 settings=2 plan=2", "migrate settings=2 plan=3", "announce settings=3 plan=3")
	if now := tr.ours.objects(t)[login]; drawn.IsNull() || !value.Equal(drawn, now) {
		t.Error("an upgrade drew the random values again")
	}

	wantRuns(t, tr.destroy(t, "drain"), "drain settings=3 plan=3", "sweep settings= plan=3")
	left := tr.ours.objects(t)
	for _, key := range []string{"ConfigMap trial/app-ledger", "CustomResourceDefinition /tills.shop.example.com"} {
		if left[key].IsNull() {
			t.Errorf("the destroy took the %s", key)
		}
	}
}

func TestAKillDuringTheInstall(t *testing.T) {
	tr := newTrial(t, "testdata/shop", map[string][]string{"Secret trial/app-login": {"data.password", `data["ca.crt"]`}})
	wantRuns(t, tr.deploy(t, "install", map[string]any{"version": "1"}, "announce"),
		"prepare settings= plan=", "migrate settings= plan=1", "announce settings=1 plan=1", "probe settings=1 plan=1")
	wantRuns(t, tr.destroy(t, "sweep"), "drain settings=1 plan=1", "sweep settings= plan=1")
}
