package e2e

import (
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

// program returns a main.go around the body of its function, in which ok stops at an error.
func program(module, body string) string {
	imports := ""
	for name, path := range map[string]string{
		"compute.": module + "/gen/google/compute/v1", "corev1.": module + "/gen/kubernetes/core/v1",
		"metav1.":            module + "/gen/kubernetes/meta/v1",
		"deploymentmanager.": module + "/gen/google/deploymentmanager/alpha", "errors.": "errors", "fmt.": "fmt", "os.": "os", "time.": "time",
	} {
		if strings.Contains(body, name) {
			imports += fmt.Sprintf("%s %q; ", strings.TrimSuffix(name, "."), path)
		}
	}
	return `package main
import ("github.com/purlin-iac/purlin"; ` + imports + `)
func ok[T any](v T, err error) T { if err != nil { panic(err) }; return v }
func main() { purlin.Run(func(ctx *purlin.Context) error {
` + body + `
return nil
}) }
`
}

const network = `ok(compute.NewNetwork(ctx, %q, &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false)}))`

func TestBadInput(t *testing.T) {
	t.Parallel()
	p := newProject(t, "bad", emulator.Options{}, "core/v1:ConfigMap", "compute/v1:NodeTemplate", "compute/v1:Disk")
	p.write("main.go", program("bad", fmt.Sprintf(network, "kept")))
	p.up(plan.Summary{Create: 1})

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	p.write("closed.yaml",
		fmt.Sprintf(`{"apiVersion":"v1","kind":"Config","current-context":"c","contexts":[{"name":"c","context":{"cluster":"c"}}],
		"clusters":[{"name":"c","cluster":{"server":"https://%s"}}]}`, listener.Addr()))

	// None of these programs declares the existing network, and none may delete it.
	for name, c := range map[string]struct {
		body string
		env  map[string]string
		says []string
	}{
		"compile error": {
			body: `ok(compute.NewNetwork(ctx, "n", &compute.NetworkArgs{Mtu: purlin.String("big")}))`,
			says: []string{"does not compile", "main.go:5"},
		},
		"panic": {body: `var m map[string]int; m["a"] = 1`, says: []string{"nil map", "main.go:5"}},
		"error": {body: `if true { return errors.New("no luck") }`, says: []string{"no luck"}},
		"exit":  {body: `os.Exit(0)`, says: []string{"program"}},
		"duplicate name": {body: fmt.Sprintf("compute.NewNetwork(ctx, %[1]q, nil)\ncompute.NewNetwork(ctx, %[1]q, nil)", "twin"),
			says: []string{`"twin"`, "main.go:5", "main.go:6"}},
		"missing argument": {body: `compute.NewNodeTemplate(ctx, "t", nil)`, says: []string{"NodeTemplate", "egion"}},
		"bad name": {
			body: `compute.NewNetwork(ctx, "n", &compute.NetworkArgs{Name: purlin.String("Not/OK")})`,
			says: []string{`Network "n"`, "name", "Not/OK"},
		},
		"bad request id": {
			body: `compute.NewNetwork(ctx, "n", &compute.NetworkArgs{RequestId: purlin.String("00000000-0000-0000-0000-000000000000")})`,
			says: []string{"requestId", "UUID"},
		},
		"missing zone": {body: `compute.NewDisk(ctx, "a", nil); compute.NewDisk(ctx, "b", nil)`,
			env: map[string]string{"GOOGLE_ZONE": ""}, says: []string{"zone", "GOOGLE_ZONE"}},
		"unreachable cluster": {body: `corev1.NewConfigMap(ctx, "a", nil); corev1.NewConfigMap(ctx, "b", nil)`,
			env: map[string]string{"KUBECONFIG": filepath.Join(p.dir, "closed.yaml")}, says: []string{listener.Addr().String(), `"a"`, `"b"`}},
		"no kubeconfig": {body: `corev1.NewConfigMap(ctx, "a", nil)`, says: []string{"kubeconfig"}},
	} {
		t.Run(name, func(t *testing.T) {
			broken := &project{t: t, dir: p.dir, google: p.google, env: maps.Clone(p.env)}
			maps.Copy(broken.env, c.env)
			broken.write("main.go", program("bad", c.body))
			p.google.ClearRequests()
			r := broken.fails("up", "--yes", "--json").says(c.says...)
			if n := strings.Count(r.stderr, "error: "); n != 1 || r.summary() != (plan.Summary{}) {
				t.Errorf("%d errors, want one and no step:\n%s%s", n, r.stdout, r.stderr)
			}
			broken.wrote()
		})
	}

	p.fails("add", "compute/v1:Netwerk").says("compute/v1:Network")
	p.fails("add", "batch/v1:Job").says("google-native:batch/v1:Job", "kubernetes:batch/v1:Job")
	p.fails("preview", "--stack", "../up").says("not a stack name")
	p.fails("output", "nothing").says("no output")
	p.fails("state", "lsit")
}

func TestFailingCallbackKeepsWhatWasMade(t *testing.T) {
	t.Parallel()
	p := newProject(t, "late", emulator.Options{})
	p.write("main.go", program("late", fmt.Sprintf(network, "old")))
	p.up(plan.Summary{Create: 1})

	// The id is unknown in the plan, so the callback fails only once the network exists.
	p.write("main.go", program("late", "made := "+fmt.Sprintf(network, "new")+`
ctx.Export("id", purlin.Apply(made.Id, func(int64) (string, error) { panic("too late") }))`))
	p.fails("up", "--yes").says("too late", "main.go:6")
	if n := len(p.objects("networks")); n != 2 {
		t.Fatalf("there are %d networks, want the old and the new", n)
	}
	p.write("main.go", program("late", fmt.Sprintf(network, "new")))
	p.up(plan.Summary{Delete: 1})
}
