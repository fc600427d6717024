package e2e

import (
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

func TestEnableAServiceAndUseIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, "enable", emulator.Options{}, "serviceusage/v1:Service", "pubsub/v1:Topic")
	must(t, p.google.StartDisabled("pubsub.googleapis.com"))
	// The topic comes first, and names no dependency.
	p.write("main.go", typesProgram("enable", `ok(pubsub.NewTopic(ctx, "jobs", nil))
ok(serviceusage.NewService(ctx, "pubsub",
	&serviceusage.ServiceArgs{Service: purlin.String("pubsub.googleapis.com"), DisableOnDestroy: purlin.Bool(len(set) > 0)}))`,
		"serviceusage/v1", "pubsub/v1"))
	state := func() string {
		return p.askGoogle("GET", "/serviceusage.googleapis.com/v1/projects/acme/services/pubsub.googleapis.com", "")
	}
	p.google.Inject(emulator.Fault{
		Method: "pubsub.projects.topics.create", Status: 403, Message: "The API has not been used in project 1 before or it is disabled.",
	})
	p.up(plan.Summary{Create: 2})
	p.wrote("serviceusage.services.enable", "pubsub.projects.topics.create", "pubsub.projects.topics.create")
	if p.ok("destroy", "--yes"); !strings.Contains(state(), "ENABLED") {
		t.Errorf("after a plain destroy the service is %s", state())
	}
	p.env["SET"] = "disable"
	p.ok("up", "--yes")
	if p.ok("destroy", "--yes"); !strings.Contains(state(), "DISABLED") {
		t.Errorf("with disableOnDestroy the service is %s", state())
	}
}

func TestContentKeysAndVersions(t *testing.T) {
	t.Parallel()
	p := newProject(t, "kept", emulator.Options{}, "storage/v1:Bucket", "storage/v1:BucketObject", "iam/v1:ServiceAccount", "iam/v1:Key",
		"secretmanager/v1:Secret", "secretmanager/v1:SecretVersion", "secretmanager/v1:SecretIamMember")
	p.write("main.go", typesProgram("kept", `
bucket := ok(storage.NewBucket(ctx, "site", &storage.BucketArgs{Name: purlin.String("site")}))
ok(storage.NewBucketObject(ctx, "page", &storage.BucketObjectArgs{Bucket: bucket.Name,
	Name: purlin.String("docs/a b.txt"), Content: purlin.String(set[0])}))
account := ok(iam.NewServiceAccount(ctx, "robot", nil))
key := ok(iam.NewKey(ctx, "key", &iam.KeyArgs{ServiceAccountId: account.Email}))
secret := ok(secretmanager.NewSecret(ctx, "token", &secretmanager.SecretArgs{SecretId: purlin.String("token"),
	Replication: &secretmanager.ReplicationArgs{Automatic: &secretmanager.AutomaticArgs{}}}))
ok(secretmanager.NewSecretVersion(ctx, "v", &secretmanager.SecretVersionArgs{SecretId: secret.Name, SecretData: purlin.String(set[1])}))
ok(secretmanager.NewSecretIamMember(ctx, "reader", &secretmanager.SecretIamMemberArgs{
	Name: secret.Name, Role: purlin.String("roles/secretmanager.secretAccessor"), Member: purlin.Sprintf("serviceAccount:%s", account.Email)}))
ctx.Export("key", key.PrivateKeyData)`, "storage/v1", "iam/v1", "secretmanager/v1"))
	const object = "/storage.googleapis.com/storage/v1/b/site/o/docs%2Fa%20b.txt?alt=media"
	const versions = "/secretmanager.googleapis.com/v1/projects/acme/secrets/token/versions/"
	serves := func(path, want string) {
		t.Helper()
		if got := p.askGoogle("GET", path, ""); !strings.Contains(got, want) {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	p.env["SET"] = "first canary-one"
	p.up(plan.Summary{Create: 7}).omits("canary-one")
	key := strings.TrimSpace(p.ok("output", "key", "--show-secrets").stdout)
	if len(key) < 40 {
		t.Fatalf("the private key is %q", key)
	}

	p.env["SET"] = "second canary-two"
	p.up(plan.Summary{Update: 1, Replace: 1}).omits("canary-one", "canary-two", key)
	serves(object, "second")
	serves(versions+"1", "DESTROYED")
	serves(versions+"2:access", "Y2FuYXJ5LXR3bw")

	p.askGoogle("POST", "/storage.googleapis.com/upload/storage/v1/b/site/o?uploadType=media&name=docs%2Fa%20b.txt", "dnoces")
	p.up(plan.Summary{Update: 1})
	serves(object, "second")

	p.ok("refresh", "--yes")
	p.ok("output", "key", "--show-secrets").says(key)
	p.ok("state", "export").omits(key, "canary-two", "Y2FuYXJ5LXR3bw")
	p.does(plan.Summary{Delete: 7}, "destroy", "--yes")
}

func TestKubeconfigAndLookups(t *testing.T) {
	t.Parallel()
	p := newProject(t, "gke", emulator.Options{}, "container/v1:Cluster", "compute/v1:Zone", "compute/v1:ImageFromFamily")
	source := read(t, p.dir+"/gen/google/compute/v1/purlin.gen.go")
	if strings.Contains(source, "NewZone") || strings.Contains(source, "ZoneArgs") {
		t.Error("a type that can only be looked up has a constructor")
	}
	p.write("main.go", typesProgram("gke", `
zone := ok(compute.LookupZone(ctx, "us-central1-a"))
image := ok(compute.GetImageFromFamily(ctx, "debian", purlin.String("projects/debian-cloud/global/images/family/debian-12")))
cluster := ok(container.NewCluster(ctx, "main", &container.ClusterArgs{
	Location: purlin.String(zone.Name), InitialNodeCount: purlin.Int(1), ResourceLabels: purlin.StringMap{"team": purlin.String(set[0])}}))
ok(purlin.NewKubernetesProvider(ctx, "gke", &purlin.KubernetesProviderArgs{Kubeconfig: cluster.Kubeconfig}))
ctx.Export("kubeconfig", cluster.Kubeconfig)
ctx.Export("image", image.Name)`, "container/v1", "compute/v1"))
	p.fails("import", "compute/v1:Zone", "z", "us-central1-a").says("only be looked up", "GetZone")
	p.env["SET"] = "red"
	p.up(plan.Summary{Create: 1})
	p.ok("output", "image").says("debian-12")
	config, err := clientcmd.Load([]byte(p.ok("output", "kubeconfig").stdout))
	must(t, err)
	current := config.Contexts[config.CurrentContext]
	if server, user := config.Clusters[current.Cluster], config.AuthInfos[current.AuthInfo]; len(server.CertificateAuthorityData) == 0 ||
		server.Server != "https://"+p.only("clusters").Get("endpoint").Text() ||
		user.Exec.Command != "gke-gcloud-auth-plugin" || user.Token != "" {
		t.Errorf("the kubeconfig has %+v and %+v", server, user)
	}
	p.env["SET"] = "blue"
	p.ok("preview").says("resourceLabels").omits("kubeconfig")
	p.up(plan.Summary{Update: 1})
}
