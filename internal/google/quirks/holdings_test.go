package quirks

import (
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

func TestTheTableOfHoldingsMatchesTheCatalog(t *testing.T) {
	table := map[string]holdings{}
	for api, whole := range builtInDocuments(t) {
		table[api] = whole.Holdings
	}
	exists := map[string]bool{} // by API and type, and by those and a condition
	for _, token := range catalog.Tokens() {
		api, resource, err := catalog.Source().Resource(token)
		if err != nil {
			t.Fatal(err)
		}
		if api.Package != schema.Google || !resource.Lifecycle.MayHoldData() {
			continue
		}
		listed, key := table[api.Name], api.Name+":"+resource.Name
		exists[key] = true
		if slices.Contains(listed.Data, resource.Name) == slices.Contains(listed.None, resource.Name) {
			t.Errorf("%s must be in just one list under holdings", token)
		}
		for _, condition := range listed.Except[resource.Name] {
			if _, _, leads := follow(api, resource.Args, condition.Path); leads {
				exists[key+" "+condition.String()] = true
			}
		}
	}
	for api, listed := range table {
		names := slices.Concat(listed.Data, listed.None)
		for name, conditions := range listed.Except {
			for _, condition := range conditions {
				names = append(names, name+" "+condition.String())
			}
		}
		for _, name := range names {
			if !exists[api+":"+name] {
				t.Errorf("holdings names %s:%s, which the catalog lacks", api, name)
			}
		}
	}
}

func TestWhichTypesHoldData(t *testing.T) {
	for want, types := range map[bool]string{
		true: `alloydb/v1:Cluster artifactregistry/v1:Repository backupdr/v1:BackupVault bigquery/v2:Dataset bigquery/v2:Table
			bigqueryreservation/v1:CapacityCommitment bigtableadmin/v2:Table cloudkms/v1:CryptoKey cloudresourcemanager/v3:Project
			composer/v1:Environment compute/v1:Disk compute/beta:RegionDisk compute/v1:Image compute/v1:Instance compute/v1:Snapshot
			compute/alpha:Reservation container/v1:Cluster dataproc/v1:Cluster file/v1:Instance file/v1beta1:Share firestore/v1:Database
			healthcare/v1:FhirStore logging/v2:Bucket netapp/v1:Volume privateca/v1:CertificateAuthority pubsub/v1:Subscription
			redis/v1:Instance secretmanager/v1:Secret sourcerepo/v1:Repo spanner/v1:Database sqladmin/v1:Database
			sqladmin/v1beta4:Instance storage/v1:Bucket`,
		false: `apikeys/v2:Key cloudfunctions/v2:Function cloudscheduler/v1:Job compute/v1:BackendBucket compute/v1:BackendService
			compute/v1:Firewall compute/v1:ForwardingRule compute/v1:InstanceGroupManager compute/v1:InstanceTemplate compute/v1:Network
			compute/beta:NodeTemplate compute/v1:Subnetwork compute/v1:UrlMap container/v1:NodePool dns/v1:ResourceRecordSet iam/v1:Key
			iam/v1:Role iam/v1:ServiceAccount logging/v2:Sink monitoring/v3:AlertPolicy pubsub/v1:Topic run/v2:Job run/v2:Service
			secretmanager/v1:SecretVersion secretmanager/v1:SecretIamMember serviceusage/v1:Service sqladmin/v1:User
			storage/v1:BucketIamBinding storage/v1:BucketObject storage/v1:HmacKey`,
	} {
		for name := range strings.FieldsSeq(types) {
			_, resource, err := catalog.Source().Resource(schema.Google + ":" + name)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := new(Library).Holding(schema.Google+":"+name, resource.Lifecycle); err != nil || got.Data != want {
				t.Errorf("%s: got %s (%v), want %t", name, got, err, want)
			}
		}
	}
}

func TestATypeThatTheCatalogLacksHoldsData(t *testing.T) {
	for _, name := range []string{"pubsub/v9:Topic", "pubsub/v1:RoutingRule", "novel/v1:Template"} {
		if got, err := new(Library).Holding(schema.Google+":"+name, ""); err != nil || got.String() != "yes" {
			t.Errorf("%s: got %s (%v)", name, got, err)
		}
	}
}
