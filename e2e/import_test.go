package e2e

import (
	"encoding/base64"
	"encoding/json"
	"go/format"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

const (
	computeAPI = "/compute.googleapis.com/compute/"
	acmeZone   = "projects/acme/zones/us-central1-a/"
)

// makeByHand creates a Google object behind Purlin's back.
func (p *project) makeByHand(path, body string) {
	p.t.Helper()
	request, reply := httptest.NewRequestWithContext(p.t.Context(), http.MethodPost, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	if p.google.ServeHTTP(reply, request); reply.Code != http.StatusOK {
		p.t.Fatalf("POST %s: %s", path, reply.Body)
	}
}

// paste makes a program of what imports printed.
func (p *project) paste(printed ...result) {
	p.t.Helper()
	var imports []string
	var calls string
	for _, r := range printed {
		block, call, _ := strings.Cut(strings.TrimPrefix(r.stdout, "import (\n"), "\n)\n\n")
		if formatted, err := format.Source([]byte(call)); err != nil || string(formatted) != call {
			p.t.Fatalf("this is not gofmt-clean code (%v):\n%s", err, r.stdout)
		}
		imports, calls = append(imports, strings.Split(block, "\n")...), calls+call
	}
	slices.Sort(imports)
	p.write("main.go", "package main\nimport (\n"+strings.Join(slices.Compact(imports), "\n")+
		"\n)\nfunc main() { purlin.Run(func(ctx *purlin.Context) error {\n"+calls+"return nil\n}) }\n")
}

func (p *project) imports(token, name, id string) result {
	p.t.Helper()
	r := p.ok("import", "--facts-only", token, name, id)
	if !strings.Contains(r.stderr, "would delete the object") {
		p.t.Errorf("there is no warning about an up without the code:\n%s", r.stderr)
	}
	return r
}

// hasEmptyPlan checks that the program matches n objects, and that up sends Google nothing.
func (p *project) hasEmptyPlan(n int, args ...string) {
	p.t.Helper()
	p.google.ClearRequests()
	p.ok(append([]string{"preview", "--expect-no-changes"}, args...)...)
	if got := p.ok(append([]string{"up", "--yes", "--json"}, args...)...).summary(); got != (plan.Summary{Same: n}) {
		p.t.Errorf("up did %+v, want %d unchanged", got, n)
	}
	p.wrote()
}

func TestImportFromGoogle(t *testing.T) {
	t.Parallel()
	p := newProject(t, "adopter", emulator.Options{})
	p.makeByHand(computeAPI+"v1/projects/acme/global/instanceTemplates", `{"name":"t","properties":{"machineType":"n2-standard-4",
		"disks":[{"boot":true,"initializeParams":{"sourceImage":"projects/debian-cloud/global/images/family/debian-12"}}],
		"networkInterfaces":[{"network":"global/networks/default"}]}}`)
	p.makeByHand(computeAPI+"v1/"+acmeZone+"instanceGroupManagers",
		`{"name":"g","baseInstanceName":"g","targetSize":0,"instanceTemplate":"global/instanceTemplates/t"}`)
	var printed []result
	for _, c := range []struct{ token, id, url, body string }{
		{"compute/alpha:Reservation", acmeZone + "reservations/r", computeAPI + "alpha/" + acmeZone + "reservations",
			`{"name":"r","description":"\"); panic(\"no\") // \u001b[31m\n*/","specificReservation":{"count":"3",` +
				`"instanceProperties":{"machineType":"n2-standard-4"}}}`},
		{"compute/alpha:Autoscaler", acmeZone + "autoscalers/a", computeAPI + "alpha/" + acmeZone + "autoscalers",
			`{"name":"a","target":"` + acmeZone +
				`instanceGroupManagers/g","autoscalingPolicy":{"minNumReplicas":0,"maxNumReplicas":9,"cpuUtilization":{"utilizationTarget":0.65}}}`},
		{"compute/alpha:InstanceTemplate", "t", "", ""},
		{"deploymentmanager/alpha:Deployment", "d", "/deploymentmanager.googleapis.com/deploymentmanager/alpha/projects/acme/global/deployments",
			`{"name":"d","labels":[{"key":"team","value":"a"}],"target":{"config":{"content":"resources:\n- {name: ` +
				`inner, type: storage.v1.bucket}\n"}}}`},
		{"storage/v1:Bucket", "logs", "/storage.googleapis.com/storage/v1/b?project=acme",
			`{"name":"logs","location":"EU","labels":{"a":"b"},"lifecycle":{"rule":[{"action":{"type":"Delete"},"condition":{"age":30}}]}}`},
		{"compute/alpha:Network", "projects/other/global/networks/n", computeAPI + "v1/projects/other/global/networks",
			`{"name":"n","autoCreateSubnetworks":false,"mtu":1500}`},
	} {
		if c.url != "" {
			p.makeByHand(c.url, c.body)
		}
		printed = append(printed, p.imports(c.token, "it", c.id).omits("\x1b"))
	}
	printed[0].says("purlin.Int(3)", "&compute.AllocationSpecificSKUReservationArgs{")
	printed[1].says("purlin.Int(0)", "purlin.Float(0.65)")
	p.paste(printed...)
	p.hasEmptyPlan(len(printed))

	// The pasted code is in charge from now on.
	p.edit("purlin.Int(3)", "purlin.Int(4)")
	p.up(plan.Summary{Update: 1})
	p.wrote("compute.reservations.resize")

	p.makeByHand(computeAPI+"beta/projects/acme/regions/us-central1/nodeTemplates",
		`{"name":"tenant","nodeType":"n2-node-80-640","cpuOvercommitType":"ENABLED","nodeAffinityLabels":{"w":"batch"}}`)
	p.ok("stack", "new", "beta")
	var event struct{ Type, ID, Imports, Code string }
	must(t, json.Unmarshal([]byte(p.ok("import", "--json", "--facts-only", "-s", "beta",
		"compute/beta:NodeTemplate", "it", "regions/us-central1/nodeTemplates/tenant").stdout), &event))
	if event.Type != "import" || !strings.HasSuffix(event.ID, "/projects/acme/regions/us-central1/nodeTemplates/tenant") {
		t.Errorf("the event is %+v", event)
	}
	p.paste(result{t: t, stdout: event.Imports + "\n" + event.Code}.says("compute.NodeTemplateCpuOvercommitTypeEnabled"))
	p.hasEmptyPlan(1, "-s", "beta")
}

func TestImportFromKubernetes(t *testing.T) {
	t.Parallel()
	p := newProject(t, "kube", emulator.Options{})
	p.useCluster("imports")
	const password = "hunter2-import"
	encoded := base64.StdEncoding.EncodeToString([]byte(password))
	var printed []result
	var paths []string
	for _, c := range []struct{ token, path, body string }{
		{
			"core/v1:ConfigMap", "/api/v1/namespaces/imports/configmaps",
			`"data":{"lines":"a\n  b\n","tick":"` + "`" + `\r\n"},"binaryData":{"raw":"AP/+"}`,
		},
		{"core/v1:Secret", "/api/v1/namespaces/imports/secrets", `"stringData":{"password":"` + password + `"}`},
		{"apps/v1:Deployment", "/apis/apps/v1/namespaces/imports/deployments", `"spec":{"replicas":0,"selector":{"matchLabels":{"a":"b"}},
			"strategy":{"rollingUpdate":{"maxSurge":2,"maxUnavailable":"30%"}},
			"template":{"metadata":{"labels":{"a":"b"}},"spec":{"volumes":[{"name":"v","emptyDir":{}}],
			"containers":[{"name":"c","image":"web","args":["-v"],"ports":[{"name":"http","containerPort":80}],
			"resources":{"limits":{"cpu":"0.5"}},"readinessProbe":{"tcpSocket":{"port":"http"}}}]}}}`},
	} {
		if status, reply := cluster.Do(t, "POST", c.path, `{"metadata":{"name":"it"},`+c.body+`}`); status != http.StatusCreated {
			t.Fatal(reply)
		}
		printed, paths = append(printed, p.imports(c.token, "it", "imports/it").omits(password, encoded)), append(paths, c.path+"/it")
	}
	printed[0].says(`purlin.Bytes("\x00\xff\xfe")`)
	printed[1].says("RequireSecretConfig", "setting it.data.password")
	printed[2].says("purlin.Int(2)", `purlin.String("30%")`).omits("ClusterFirst")

	const definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	cluster.Do(t, "POST", definitions,
		`{"metadata":{"name":"its.imports.example.com"},"spec":{"group":"imports.example.com","scope":"Namespaced",
		"names":{"plural":"its","kind":"It"},"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":{"type":"object",
		"properties":{"a":{"x-kubernetes-preserve-unknown-fields":true,"default":{"free":[1.5,9007199254740993,true,"x"]}}}}}}]}}`)
	printed = append(printed,
		p.imports("apiextensions.k8s.io/v1:CustomResourceDefinition", "it", "its.imports.example.com").says("purlin.Any("))
	paths = append(paths, definitions+"/its.imports.example.com")
	p.paste(printed...)
	p.hasEmptyPlan(len(printed))
	p.ok("state", "export").omits(password, encoded)
	result{t: t, stdout: read(t, filepath.Join(p.dir, "purlin.dev.yaml"))}.says("it.data").omits(password, encoded)

	// The code alone makes the same objects again.
	p.does(plan.Summary{Delete: 4}, "destroy", "--yes")
	p.does(plan.Summary{Create: 4}, "up", "--yes")
	for i, want := range [][]string{
		{"binaryData.raw", `"AP/+"`, "data.lines", `"a\n  b\n"`, "data.tick", "\"`\\u000d\\n\""},
		{"data.password", `"` + encoded + `"`},
		{"spec.strategy.rollingUpdate.maxSurge", "2", "spec.template.spec.volumes[0].emptyDir", "{}"},
		{"spec.versions[0].schema.openAPIV3Schema.properties.a.default.free", `[1.5,9007199254740993,true,"x"]`},
	} {
		_, live := cluster.Do(t, "GET", paths[i], "")
		has(t, live, want...)
	}
}

func TestFailedImportStoresNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, "failing", emulator.Options{})
	p.useCluster("failed-imports")
	cluster.Do(t, "POST", "/api/v1/namespaces/failed-imports/secrets", `{"metadata":{"name":"s"},"stringData":{"k":"hunter2-failed"}}`)
	p.makeByHand(computeAPI+"v1/projects/acme/global/networks", `{"name":"n","autoCreateSubnetworks":false}`)
	p.imports("compute/v1:Network", "first", "n")
	before := p.ok("state", "list").stdout + p.ok("config", "list").stdout

	p.fails("import", "compute/v1:Networq", "x", "n").says("compute/v1:Network")
	p.fails("import", "compute/v1:Network", "", "n").says("name")
	p.fails("import", "compute/v1:Network", "first", "n").says("choose another name")
	p.fails("import", "compute/beta:Network", "second", "n").says("already", `"first"`)
	p.fails("import", "core/v1:Secret", "s", "absent").says(`"absent"`)

	// The type is generated before the secret is stored, which fails for want of a key.
	p.write("damaged.txt", "not a key")
	good := p.env["PURLIN_KEY_FILE"]
	p.env["PURLIN_KEY_FILE"] = filepath.Join(p.dir, "damaged.txt")
	p.fails("import", "core/v1:Secret", "s", "s").says("damaged.txt").omits("NewSecret")
	p.env["PURLIN_KEY_FILE"] = good

	// Both are done before the code is printed, which fails here.
	unwritable, err := os.Open(filepath.Join(p.dir, "damaged.txt"))
	must(t, err)
	defer unwritable.Close()
	cmd := p.command("import", "core/v1:Secret", "s", "s")
	if cmd.Stdout = unwritable; cmd.Run() == nil {
		t.Error("an import whose code was lost succeeded")
	}

	if after := p.ok("state", "list").stdout + p.ok("config", "list").stdout; after != before {
		t.Errorf("state and settings were\n%sand are\n%s", before, after)
	}
	for _, dir := range []string{"gen/kubernetes", "gen/google/compute/beta"} {
		if _, err := os.Stat(filepath.Join(p.dir, dir)); err == nil {
			t.Errorf("%s was left", dir)
		}
	}
}
