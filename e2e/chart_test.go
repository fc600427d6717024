package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/plan"
)

func TestChartExample(t *testing.T) {
	t.Parallel()
	p, example := newBareProject(t, "chart"), filepath.Join("..", "examples", "chart")
	found, err := helm.Locate(t.Context(), helm.LocateOptions{})
	must(t, err)
	p.env["PATH"] = filepath.Dir(found.Path) + string(os.PathListSeparator) + os.Getenv("PATH")
	must(t, os.CopyFS(filepath.Join(p.dir, "chart"), os.DirFS(filepath.Join(example, "chart"))))
	p.write("main.go", read(t, filepath.Join(example, "main.go")))
	p.edit(`"Our guests"},`, `"Our guests"},
		Transform: func(o *kube.Object) error { return o.Set("metadata.annotations[\"pulumi.com/skipAwait\"]", "true") },`) // no Pod runs here
	p.useCluster("example-chart")
	password := func() string {
		_, secret := cluster.Do(t, "GET", "/api/v1/namespaces/example-chart/secrets/guestbook", "")
		return secret.Get("data", "PASSWORD").Text()
	}

	// The run that applies a saved plan draws another password than the one that saved it.
	r := p.ok("preview", "--out", "plan.json")
	t.Log(r.stdout, r.stderr)
	r.says(`runs the pre-install hooks: Job "guestbook-migrate"`)
	p.does(plan.Summary{Create: 6}, "up", "--yes", "--plan", "plan.json")
	p.ok("preview", "--expect-no-changes")
	p.ok("output").says("guestbook.example-chart")
	first := password()

	p.edit("Our guests", "Visitors")
	r = p.ok("preview", "--out", "plan.json")
	t.Log(r.stdout, r.stderr)
	r.says("runs the pre-upgrade hooks", "Secret guestbook: data.PASSWORD")
	p.does(plan.Summary{Update: 4}, "up", "--yes", "--plan", "plan.json")
	if first == "" || password() != first {
		t.Errorf("the password was %q, and is %q", first, password())
	}
	p.does(plan.Summary{Delete: 6}, "destroy", "--yes")
}
