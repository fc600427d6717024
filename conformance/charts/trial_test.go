package charts

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/value"
)

const program = `package main

import (
	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		_, err := kube.NewChart(ctx, "app", &kube.ChartArgs{Chart: %q, Namespace: purlin.String(%q), ValuesFiles: []string{"values.json"}})
		return err
	})
}
`

// trial is one chart, as the release app, under Purlin and under Helm.
type trial struct {
	chart       string
	ours, helms *cluster
	purlin      purlincli.CLI
	// random holds, by object, the fields that the chart draws. They need only be there.
	random map[string][]string
}

func newTrial(t *testing.T, chart string, random map[string][]string) *trial {
	chart, err := filepath.Abs(chart)
	must(t, err)
	tr := &trial{chart: chart, ours: startCluster(t), helms: startCluster(t), random: random}
	env := append(purlincli.Environ(tr.ours.home, "http://127.0.0.1:1", ""), "GOPROXY=off")
	tr.purlin = purlincli.CLI{Dir: tr.ours.home, Env: env, Secret: "PRIVATE KEY"}
	tr.purlin.Run(t, 0, "new", "trial")
	tr.purlin.Dir = filepath.Join(tr.ours.home, "trial")
	must(t, os.WriteFile(filepath.Join(tr.purlin.Dir, "main.go"), fmt.Appendf(nil, program, chart, namespace), 0o600))
	return tr
}

func (tr *trial) valuesFile() string { return filepath.Join(tr.purlin.Dir, "values.json") }

func (tr *trial) helm(t *testing.T, args ...string) {
	t.Helper()
	path, err := conda.Helm().Locate(t.Context(), conda.LocateOptions{})
	must(t, err)
	command := exec.CommandContext(t.Context(), path, append(args, "--namespace", namespace)...)
	command.Env = []string{"HOME=" + tr.helms.home, "KUBECONFIG=" + filepath.Join(tr.helms.home, "kubeconfig")}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("helm %v: %v\n%s", args, err, output)
	}
}

// deploy installs or upgrades on both clusters, and returns the hooks that ran. If killAt names a Job, Purlin's
// first attempt is killed while that runs.
func (tr *trial) deploy(t *testing.T, verb string, values map[string]any, killAt string) []string {
	t.Helper()
	writeJSON(t, tr.valuesFile(), values)
	// Without --wait, Helm 4 does not wait for crds/ either, and whether the templates see their kinds is a race.
	tr.helm(t, verb, "app", tr.chart, "--values", tr.valuesFile(), "--wait")
	tr.run(t, killAt, "up", "--yes")
	ran := tr.compare(t, verb)
	tr.purlin.Run(t, 0, "preview", "--expect-no-changes")
	return ran
}

func (tr *trial) destroy(t *testing.T, killAt string) []string {
	t.Helper()
	tr.helm(t, "uninstall", "app")
	tr.run(t, killAt, "destroy", "--yes")
	return tr.compare(t, "destroy")
}

func (tr *trial) run(t *testing.T, killAt string, args ...string) {
	t.Helper()
	if killAt != "" {
		tr.killDuring(t, killAt, args)
	}
	tr.purlin.Run(t, 0, args...)
}

func (tr *trial) killDuring(t *testing.T, job string, args []string) {
	t.Helper()
	held := &hold{job: job, reached: make(chan struct{})}
	tr.ours.setHold(held)
	defer tr.ours.setHold(nil)
	var output strings.Builder
	command, ended := tr.purlin.Command(t, args...), make(chan error, 1)
	command.Stdout, command.Stderr = &output, &output
	must(t, command.Start())
	go func() { ended <- command.Wait() }()
	select {
	case <-held.reached:
		must(t, command.Process.Kill())
		<-ended
	case err := <-ended:
		t.Fatalf("purlin %v ended (%v) before the hook %s ran:\n%s", args, err, job, &output)
	}
}

// compare fails the test for each difference between the clusters, and returns the hooks that Purlin ran.
func (tr *trial) compare(t *testing.T, step string) []string {
	t.Helper()
	ran := tr.ours.takeRuns()
	if want := tr.helms.takeRuns(); !slices.Equal(ran, want) {
		t.Errorf("%s: Purlin ran\n  %q\nand Helm\n  %q", step, ran, want)
	}
	got, want := tr.ours.objects(t), tr.helms.objects(t)
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if got[key].IsNull() {
			t.Errorf("%s: only Helm leaves the %s", step, key)
			continue
		}
		for _, change := range value.Diff(want[key], got[key]) {
			ours, helms := got[key].At(change.Path), want[key].At(change.Path)
			if ours.IsZero() || helms.IsZero() || !slices.Contains(tr.random[key], change.Path.String()) {
				t.Errorf("%s: %s: %s is %.200s, and with Helm %.200s", step, key, change.Path, ours, helms)
			}
		}
	}
	for key := range got {
		if want[key].IsNull() {
			t.Errorf("%s: only Purlin leaves the %s", step, key)
		}
	}
	t.Logf("%s: compared %d objects; hooks: %q", step, len(want), ran)
	return ran
}
