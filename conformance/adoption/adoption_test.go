package adoption

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/pulumi/passphrase"
	"github.com/purlin-iac/purlin/internal/value"
)

// newShop returns a user whose stack is deployed, and exported by Pulumi to export.json.
func newShop(t *testing.T) *user {
	u := newUser(t, "prod", "a long phrase", "tr0ub4dor-shop")
	u.usePulumiProgram(filepath.Join("testdata", "pulumi"))
	u.write("Pulumi.yaml", "name: shop\nruntime: go\n")
	u.kube("POST", "", u.parse(`{"metadata": {"name": "shop"}}`))
	u.kube("POST", "/shop/configmaps?fieldManager=kubectl-create", u.parse(`{"metadata": {"name": "directory"}, "data": {"owner": "ops"}}`))
	resources := u.export(filepath.Join("testdata", "export.json"))
	u.deploy(resources)
	cipher, err := passphrase.New(u.phrase)
	u.check(err)
	data, err := checkpoint.Marshal(resources, checkpoint.Secrets{Cipher: cipher, InClear: true})
	u.check(err)
	u.write("clear.json", string(data))

	pulumi := u.pulumi()
	pulumi("stack", "init", "prod")
	pulumi("config", "set", "google-native:project", "acme")
	pulumi("config", "set", "size", "2")
	pulumi("config", "set", "--secret", "token", u.secret)
	pulumi("stack", "import", "--file", "clear.json")
	pulumi("stack", "export", "--file", "export.json")
	if text := u.read(u.path("export.json")); strings.Contains(text, u.secret) || !strings.Contains(text, "ciphertext") {
		t.Fatalf("Pulumi's export is not encrypted:\n%s", text)
	}
	return u
}

func TestAStackMovesInAndOut(t *testing.T) {
	u := newShop(t)
	same := plan.Summary{Same: 6}
	rewritten := u.rewritten("shop", "purlin", "compute/alpha:Reservation", "compute/beta:NodeTemplate",
		"core/v1:ConfigMap", "core/v1:ConfigMapPatch", "core/v1:Secret", "core/v1:Service")
	rewritten.write("purlin."+rewritten.stack+".yaml", "config: {}\n")
	rewritten.purlin(0, "config", "set", "google:project", "acme")
	rewritten.purlin(0, "config", "set", "--secret", "token", u.secret)
	rewritten.purlin(0, "config", "set", "size", "3")

	u.untouched("shop", func() {
		u.says(u.run(0, "adopt", "pulumi", "export.json"), "Stack prod is adopted")
		u.does(same, "up")
		u.says(u.purlin(0, "output", "token", "--show-secrets"), u.secret)
		u.says(u.purlin(0, "state", "list"), "capacity-3fa9c21  (protected)", "tenant  (retained on delete)")
		u.says(u.purlin(1, "adopt", "pulumi", "export.json"), "already has resources")

		// The rewritten program differs at first, in one setting.
		rewritten.says(rewritten.purlin(1, "adopt", "pulumi", u.path("export.json"), "--yes"),
			"specificReservation.count", "--accept-differences")
		rewritten.says(rewritten.purlin(1, "state", "list"), "does not exist")
		rewritten.does(plan.Summary{Update: 3, Same: 3}, "adopt", "pulumi", u.path("export.json"), "--accept-differences")
		rewritten.purlin(0, "config", "set", "size", "2")
		rewritten.does(same, "preview")
	})

	u.purlin(0, "config", "set", "size", "3")
	u.does(plan.Summary{Update: 3, Same: 3}, "up")
	u.does(same, "preview")
	u.has(u.get("/shop/configmaps/directory"), "data.size", `"3"`, "data.owner", `"ops"`,
		"metadata.managedFields[0].manager", `"pulumi-kubernetes-e6385f10"`)
	u.has(u.get("/shop/services/front-c41d9e02"),
		"metadata.labels", `{"app.kubernetes.io/managed-by":"pulumi","size":"3"}`, "metadata.annotations", `{"pulumi.com/autonamed":"true"}`)

	u.untouched("shop", func() { u.roundTrip(rewritten, same) })
	u.keepsSecret()
}

// roundTrip hands the stack to the real Pulumi, and adopts what that exports.
func (u *user) roundTrip(rewritten *user, same plan.Summary) {
	for _, flags := range [][]string{nil, {"--show-secrets"}} {
		u.purlin(0, append([]string{"state", "export", "--format", "pulumi", "back.json"}, flags...)...)
		if inClear := strings.Contains(u.read(u.path("back.json")), u.secret); inClear != (flags != nil) {
			u.Errorf("with the flags %v, the secret is in clear: %v", flags, inClear)
		}
		pulumi := u.pulumi()
		pulumi("stack", "init", "prod")
		pulumi("stack", "import", "--file", "back.json")
		u.says(pulumi("stack", "output", "--show-secrets"), u.secret, "pages-5be01c77")
		u.says(pulumi("stack", "output"), "[secret]")
		pulumi("stack", "export", "--file", "again.json")
	}
	rewritten.stack = "again"
	rewritten.write("purlin.again.yaml", u.read(rewritten.path("purlin.prod.yaml")))
	rewritten.purlin(0, "config", "set", "size", "3")
	rewritten.does(same, "adopt", "pulumi", u.path("again.json"))

	// All that upstream's providers go by must be as it was.
	again := map[string]checkpoint.Resource{}
	for _, r := range u.export(u.path("again.json")) {
		again[string(r.URN)] = r
	}
	for _, was := range u.export(u.path("export.json")) {
		if was.Provider == "" {
			continue
		}
		now := again[string(was.URN)]
		if now.ID != was.ID || now.Parent != was.Parent || now.Protect != was.Protect || now.RetainOnDelete != was.RetainOnDelete ||
			!value.Equal(now.Outputs["__fieldManager"], was.Outputs["__fieldManager"]) {
			u.Errorf("%s was %+v, and is %+v", was.URN, was.Header, now.Header)
		}
		for _, change := range value.Diff(was.Inputs.Value(), now.Inputs.Value()) {
			if change.Old.Text() != "2" || change.New.Text() != "3" {
				u.Errorf("%s: the input %s was %s, and is %s", was.URN.Label(), change.Path, change.Old, change.New)
			}
		}
	}
}

func (u *user) keepsSecret() {
	paths, err := filepath.Glob(u.path(filepath.Join(".purlin", "state.db*")))
	if err != nil || len(paths) == 0 {
		u.Fatal("there is no state", err)
	}
	for _, path := range paths {
		if strings.Contains(u.read(path), u.secret) {
			u.Errorf("%s holds the secret", path)
		}
	}
}

// TestAStackThatPulumiDeployed takes the folder of testdata/demo's original, with its export.
func TestAStackThatPulumiDeployed(t *testing.T) {
	folder := os.Getenv("PURLIN_PULUMI_STACK")
	if folder == "" {
		t.Skip("PURLIN_PULUMI_STACK is not set")
	}
	u := newUser(t, "dev", "correct horse", "hunter2-demo")
	u.usePulumiProgram(folder)
	u.kube("POST", "", u.parse(`{"metadata": {"name": "demo"}}`))
	u.kube("POST", "/demo/configmaps?fieldManager=kubectl-create", u.parse(`{"metadata": {"name": "shared"}, "data": {"owner": "kubectl"}}`))
	u.deploy(u.export(u.path("export.json")))
	rewritten := u.rewritten("demo", "demo", "core/v1:ConfigMap", "core/v1:ConfigMapPatch", "core/v1:Secret")
	rewritten.purlin(0, "config", "set", "--secret", "password", u.secret)
	u.untouched("demo", func() {
		for _, owner := range []*user{u, rewritten} {
			owner.does(plan.Summary{Same: 3}, "adopt", "pulumi", u.path("export.json"))
			owner.does(plan.Summary{Same: 3}, "up")
			owner.keepsSecret()
		}
	})
	u.write("main.go", strings.Replace(u.read(u.path("main.go")), `"blue"`, `"green"`, 1))
	u.purlin(0, "config", "set", "--secret", "password", "another")
	u.does(plan.Summary{Replace: 2, Update: 1}, "up")
	u.does(plan.Summary{Same: 3}, "preview")
	shared := u.get("/demo/configmaps/shared")
	u.has(shared, "data.owner", `"kubectl"`,
		"metadata.managedFields[0].manager", `"pulumi-kubernetes-4ac208b5"`, "metadata.managedFields[2]", "null")
	u.has(u.get("/demo/configmaps/"+shared.Get("data", "settings").Text()), "data.colour", `"green"`)
	u.does(plan.Summary{Delete: 3}, "destroy")
	u.has(u.get("/demo/configmaps/shared"), "data", `{"owner":"kubectl"}`)
}
