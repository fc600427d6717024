package main

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/purlintest"

	sqladmin "landing-zone/gen/google/sqladmin/v1"
)

func newStack(t *testing.T, options purlintest.Options) *purlintest.Stack {
	stack := purlintest.New(t, options)
	stack.Config = map[string]string{
		"adminNetworks":    `["192.0.2.0/24"]`,
		"billingAccount":   "000000-000000-000000",
		"domains":          `["example.com"]`,
		"firstKeyRotation": "2100-01-01T00:00:00Z",
		"oncall":           "oncall@example.com",
		"parent":           "organizations/100000000000",
		"repository":       "acme/site",
		"viewers":          `["platform@example.com"]`,
	}
	return stack
}

// edits are a year in the life of the zone. Each builds on those before it.
var edits = []struct {
	setting, value string
	want           purlintest.Actions
}{
	{"image", "example.com/site:2", purlintest.Actions{"run/v2:Service": auto.Update}},
	{"viewers", `["platform@example.com", "audit@example.com"]`, purlintest.Actions{"audit@example.com": auto.Create}},
	{"domains", `["example.com", "www.example.com"]`, purlintest.Actions{
		"compute/v1:SslCertificate": auto.Replace, "compute/v1:TargetHttpsProxy": auto.Update,
	}},
	{"databaseTier", "db-custom-4-15360", purlintest.Actions{"sqladmin/v1:Instance": auto.Update}},
	{"databaseVersion", "POSTGRES_17", purlintest.Actions{"sqladmin/v1:Instance": auto.Update}},
	{"passwordVersion", "2", purlintest.Actions{
		"database-1": auto.Delete, "database-2": auto.Create, "sqladmin/v1:User": auto.Update,
		"secretmanager/v1:SecretVersion": auto.Replace, "run/v2:Service": auto.Update,
	}},
	{"maxNodes", "10", purlintest.Actions{"container/v1:NodePool": auto.Update}},
	{"machineType", "n2-standard-8", purlintest.Actions{"container/v1:NodePool": auto.Update}},
	{"spotNodes", "true", purlintest.Actions{"container/v1:NodePool": auto.Replace}},
	{"releaseChannel", "STABLE", purlintest.Actions{"container/v1:Cluster": auto.Update}},
	{"adminNetworks", `["192.0.2.0/24", "198.51.100.0/24"]`, purlintest.Actions{"container/v1:Cluster": auto.Update}},
	{"subnetRange", "10.0.0.0/20", purlintest.Actions{"compute/v1:Subnetwork": auto.Update}},
	{"natPorts", "256", purlintest.Actions{"compute/v1:Router": auto.Update}},
	{"keyRotationDays", "30", purlintest.Actions{"cloudkms/v1:CryptoKey": auto.Update}},
	{"auditFilter", `logName:"cloudaudit.googleapis.com"`, purlintest.Actions{"logging/v2:FolderSink": auto.Update}},
	{"oncall", "pager@example.com", purlintest.Actions{"monitoring/v3:NotificationChannel": auto.Update}},
	{"databaseCPULimit", "0.7", purlintest.Actions{"database-busy": auto.Update}},
	{"budget", "5000", purlintest.Actions{"billingbudgets/v1:Budget": auto.Update}},
	{"repository", "acme/web", purlintest.Actions{"github": auto.Update, "iam/v1:ServiceAccountIamMember::deployer": auto.Replace}},
	{"costCenter", "retail", purlintest.Actions{"cloudresourcemanager/v3:Project": auto.Update}},
	{"folderName", "Retail", purlintest.Actions{"cloudresourcemanager/v3:Folder": auto.Update}},
}

func TestLife(t *testing.T) {
	t.Parallel()
	stack := newStack(t, purlintest.Options{})
	program := landingZone(os.DirFS("function"))
	first := stack.Up(program)
	first.Want(purlintest.Actions{"*": auto.Create})
	if len(first.Steps) < 50 {
		t.Errorf("the zone has only %d resources", len(first.Steps))
	}
	stack.Preview(program).Want(nil)

	instance := purlintest.Fields[sqladmin.InstanceValue](stack, "sqladmin/v1:Instance")
	if addresses := instance.IpAddresses; len(addresses) != 1 || addresses[0].Type != "PRIVATE" {
		t.Errorf("the database has the addresses %+v, want a private one alone", addresses)
	}

	for _, edit := range edits {
		t.Logf("%s becomes %s", edit.setting, edit.value)
		stack.Config[edit.setting] = edit.value
		stack.Up(program).Want(edit.want)
		stack.Preview(program).Want(nil)
	}

	t.Log("the function's source changes")
	program = landingZone(fstest.MapFS{"main.py": {Data: []byte("def on_budget(event): pass\n")}})
	stack.Up(program).Want(purlintest.Actions{"storage/v1:BucketObject": auto.Update, "cloudfunctions/v2:Function": auto.Update})
	stack.Preview(program).Want(nil)

	stack.Destroy().Want(purlintest.Actions{"*": auto.Delete})
}

// TestFirstHour meets a cloud in which new accounts, grants and services take a while to work.
func TestFirstHour(t *testing.T) {
	t.Parallel()
	stack := newStack(t, purlintest.Options{Realistic: true})
	program := landingZone(os.DirFS("function"))
	stack.Up(program).Want(purlintest.Actions{"*": auto.Create})
	stack.Preview(program).Want(nil)
}
