package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/e2e/setup"
	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestAdoptNamespace(t *testing.T) {
	t.Parallel()
	const base = "/api/v1/namespaces/handmade"
	for _, made := range [][2]string{
		{"/api/v1/namespaces", `{"metadata":{"name":"handmade"}}`},
		{base + "/configmaps", `{"metadata":{"name":"web","annotations":{"purlin/creation":"1"}},"data":{"color":"blue"}}`},
		{base + "/secrets", `{"metadata":{"name":"web"},"stringData":{"k":"made-up-4711"}}`},
		{base + "/secrets", `{"metadata":{"name":"sh.helm.release.v1.shop.v1","labels":{"owner":"helm","name":"shop"}}}`},
		{base + "/serviceaccounts", `{"metadata":{"name":"web"},"imagePullSecrets":[{"name":"web"}]}`},
	} {
		if status, reply := cluster.Do(t, http.MethodPost, made[0], made[1]); status != http.StatusCreated {
			t.Fatal(reply)
		}
	}
	sandbox := setup.NewSandbox(t, emulator.Options{})
	p := &project{t: t, dir: filepath.Join(sandbox.Home, "shop"), google: sandbox.Google, env: sandbox.Env}
	must(t, os.Mkdir(p.dir, 0o700))
	forbidden := p.readThroughProxy()
	p.fails("adopt", "namespace", "handmad", "--yes").says(`no namespace "handmad"`)
	p.fails("adopt", "namespace", "handmade", "--yes", "--type", "Secrets").says("no API or type matches")

	forbidden.Store("/roles")
	adoption := p.fails("adopt", "namespace", "handmade", "--yes", "--facts-only").
		says("Adopted 4 resources", "v1:Role: the server answered 403", "helm:Release::handmade/shop", "kube.NewChart", "Purlin made 1 ")
	(&watch{project: p, canaries: []string{"made-up-4711"}}).check(adoption)
	files, err := filepath.Glob(filepath.Join(p.dir, "*.go"))
	must(t, err)
	var code string
	for _, file := range files {
		code += read(t, file)
	}
	if strings.Count(code, `purlin.String("handmade")`) != 1 || !strings.Contains(code, "Secret.Name") {
		t.Errorf("the code lacks references:\n%s", code)
	}
	p.ok("preview", "--expect-no-changes")
	p.ok("adopt", "namespace", "handmade", "--yes", "--type", "ConfigMap").says("nothing")
}
