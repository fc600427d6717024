package lifecycle_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/purlin-iac/purlin/internal/provider"
)

func (w *world) loss(token, fields string, vanished bool) provider.Plan {
	w.t.Helper()
	stored := provider.Stored{URN: address(token, "x"), Object: provider.Object{Inputs: w.tree(fields), Outputs: w.tree(fields)}}
	loss, err := w.Plan(w.t.Context(), provider.PlanRequest{URN: stored.URN, Old: &stored.Object, Vanished: vanished})
	w.must(err)
	return loss
}

func TestLossDependsOnTheObject(t *testing.T) {
	w := fromCatalog(t)
	for _, tc := range []struct {
		token, fields  string
		vanished, want bool
	}{
		{"cloudkms/v1:CryptoKey", `{}`, false, true},
		{"pubsub/v0:Topic", `{}`, false, true}, // retired
		{"pubsub/v1:Topic", `{}`, false, false},
		{"storage/v1:BucketIamPolicy", `{}`, false, false},
		{"deploymentmanager/v2:Deployment", `{"deletePolicy":"DELETE"}`, false, true},
		{"deploymentmanager/v2:Deployment", `{"deletePolicy":"ABANDON"}`, false, false},
		{"deploymentmanager/v2:Deployment", `{"deletePolicy":"ABANDON"}`, true, true},
		{"bigquery/v2:Table", `{}`, false, true},
		{"bigquery/v2:Table", `{"view":{"query":"SELECT 1"}}`, true, false},
		{"compute/v1:InstanceGroupManager", `{}`, false, false},
		{"compute/v1:InstanceGroupManager", `{"statefulPolicy":{"preservedState":{"disks":{"d":{}}}}}`, false, true},
		{"storage/v1:BucketObject", `{"content":"abc","size":"3"}`, false, false},
		{"storage/v1:BucketObject", `{"size":"3"}`, false, true},
	} {
		if loss := w.loss(tc.token, tc.fields, tc.vanished); (loss.Destroys != "") != tc.want || loss.Hosts != "" {
			t.Errorf("%+v: got %+v", tc, loss)
		}
	}
	if loss := w.loss("container/v1:Cluster", `{}`, false); loss.Destroys != provider.OwnData || loss.Hosts != "kubernetes" {
		t.Errorf("a cluster's loss is %+v", loss)
	}
}

func TestAProjectOverridesWhatHoldsData(t *testing.T) {
	w := fromCatalog(t)
	w.options.QuirksDir, w.options.QuirksFS = "quirks", fstest.MapFS{
		"quirks/pubsub.yaml": {Data: []byte("types: {Topic: {holdsData: true}, Subscription: {holdsData: false}, Novel: {holdsData: false}}")},
	}
	w.restart()
	for name, want := range map[string]string{"Topic": provider.OwnData, "Subscription": "", "Novel": ""} {
		if got := w.loss("pubsub/v1:"+name, `{}`, false).Destroys; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestContainers(t *testing.T) {
	w := fromCatalog(t)
	made := map[string]provider.Stored{}
	create := func(name, token, inputs string) provider.Object {
		made[name] = w.create(w.declare(token, name, inputs))
		return made[name].Object
	}
	projectURN := address("cloudresourcemanager/v3:Project", "project")
	project, err := w.Lookup(t.Context(), provider.LookupRequest{URN: projectURN, ID: "projects/acme-prod"})
	w.must(err)
	made["project"] = provider.Stored{URN: projectURN, Object: *project}
	w.configure(`{"project":"acme-prod","region":"us-east1","zone":"us-east1-b"}`)
	create("instance", "sqladmin/v1:Instance", `{"name":"i","settings":{"tier":"db-f1-micro"}}`)
	create("database", "sqladmin/v1:Database", `{"name":"d","instance":"i"}`)
	create("user", "sqladmin/v1:User", `{"name":"u","instance":"i","host":"%"}`)
	create("bucket", "storage/v1:Bucket", `{"name":"logs"}`)
	create("object", "storage/v1:BucketObject", `{"name":"a/b","bucket":"logs","content":"x"}`)
	create("grant", "storage/v1:BucketIamMember", `{"name":"logs","role":"roles/storage.admin","member":"allUsers"}`)
	secret := create("secret", "secretmanager/v1:Secret", `{"secretId":"s","replication":{"automatic":{}}}`)
	create("version", "secretmanager/v1:SecretVersion", fmt.Sprintf(`{"secretId":%s,"secretData":"x"}`, secret.Outputs["name"]))
	create("zone", "dns/v1:ManagedZone", `{"name":"z","dnsName":"example.com.","description":"d"}`)
	create("record", "dns/v1:ResourceRecordSet", `{"managedZone":"z","name":"a.example.com.","type":"A","ttl":1,"rrdatas":["10.0.0.1"]}`)
	create("ring", "cloudkms/v1:KeyRing", `{"keyRingId":"r"}`)
	create("key", "cloudkms/v1:CryptoKey", `{"keyRingId":"r","cryptoKeyId":"k","purpose":"ENCRYPT_DECRYPT"}`)
	create("boot", "compute/v1:Disk", `{"name":"boot","sizeGb":10}`)
	create("data", "compute/v1:Disk", `{"name":"data","sizeGb":10}`)
	create("machine", "compute/v1:Instance", `{"name":"m","machineType":"zones/us-east1-b/machineTypes/e2-small","networkInterfaces":[{}],
		"disks":[{"boot":true,"autoDelete":true,"source":"zones/us-east1-b/disks/boot"},{"source":"zones/us-east1-b/disks/data"}]}`)
	for _, stored := range made {
		w.Provider.(provider.StateObserver).ObserveStored(stored)
	}
	for name, want := range map[string]string{
		"project": "[]", "instance": "[project]", "database": "[instance project]", "user": "[instance project]",
		"object": "[bucket project]", "grant": "[bucket project]", "version": "[project secret]", "record": "[project zone]",
		"key":  "[project]", // a ring is only forgotten
		"boot": "[machine project]", "data": "[project]",
	} {
		containers := w.Provider.(provider.Nester).Containers(made[name])
		var got []string
		for other, stored := range made {
			if slices.Contains(containers, stored.Object.Identity) {
				got = append(got, other)
			}
		}
		if slices.Sort(got); fmt.Sprint(got) != want {
			t.Errorf("%s is in %v, want %s; its containers are %v", name, got, want, containers)
		}
	}
}

func TestALowerLimitDestroysData(t *testing.T) {
	const logs, table = "logging/v2:Bucket", "bigquery/v2:Table"
	w := fromCatalog(t)
	place := map[string]string{logs: `"location":"global","bucketId":"b"`, table: `"datasetId":"d","tableReference":{"tableId":"t"}`}
	for _, tc := range []struct {
		token, before, after string
		want                 bool
	}{
		{logs, `"retentionDays":90`, `"retentionDays":60`, true},
		{logs, `"retentionDays":90`, `"description":"d"`, true},
		{logs, `"description":"d"`, `"retentionDays":90`, false},
		{logs, `"retentionDays":90`, `"retentionDays":90,"description":"d"`, false},
		{table, `"timePartitioning":{"type":"DAY"}`, `"timePartitioning":{"type":"DAY","expirationMs":5}`, true},
		{table, `"timePartitioning":{"type":"DAY","expirationMs":5}`, `"timePartitioning":{"type":"DAY"}`, false},
	} {
		old := w.checked(tc.token, "{"+place[tc.token]+","+tc.before+"}", nil).Object
		old.Outputs = old.Inputs
		next := w.checked(tc.token, "{"+place[tc.token]+","+tc.after+"}", &old).Object
		diff, err := w.Plan(t.Context(), provider.PlanRequest{URN: address(tc.token, "x"), Old: &old, New: &next, Effort: provider.ChangesOnly})
		if w.must(err); (diff.Destroys != "") != tc.want {
			t.Errorf("%+v: it destroys %q", tc, diff.Destroys)
		}
	}
}
