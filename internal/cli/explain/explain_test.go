package explain

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/googleentry"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

var update = flag.Bool("update", false, "write the page of proofs anew")

var packages = builtin.Registry()

func explain(projectDir, word string) (Explanation, error) {
	typeWord, field := Split(word)
	token, err := catalog.ResolveAmong(typeWord, slices.Concat(catalog.Tokens(), catalog.LookupTokens()))
	if err != nil {
		return Explanation{}, err
	}
	return Explain(packages, catalog.Source(), registry.Project{Dir: projectDir}, token, field)
}

func TestEffects(t *testing.T) {
	for word, want := range map[string]provider.Effect{
		"compute/alpha:Reservation.zone":                           provider.Replaces,
		"compute/alpha:Reservation.specificReservation":            Varies,
		"compute/alpha:Reservation.SpecificReservation.Count":      "updates through resize",
		"compute/alpha:Reservation.specificReservation.inUseCount": "",
		"compute/alpha:Reservation.shareSettings.projectMap":       provider.Updates,
		"compute/alpha:Autoscaler.autoscalingPolicy":               provider.Updates,
		"compute/beta:NodeTemplate.disks[0].diskCount":             provider.Replaces,
		"deploymentmanager/alpha:Deployment.deletePolicy":          provider.StoredOnly,
		"pubsub/v1:Topic.name":                                     provider.Replaces,
		"pubsub/v1:Topic.topicId":                                  provider.Replaces,
		"pubsub/v1:TopicIamMember.member":                          provider.Replaces,
		"pubsub/v1:TopicIamBinding.members":                        provider.Updates,
		"serviceusage/v1:Service.disableOnDestroy":                 provider.StoredOnly,
		"storage/v1:BucketObject.content":                          provider.Updates,
		"storage/v1:BucketObject.bucket":                           provider.Replaces,
		"core/v1:ConfigMap.data":                                   provider.ReplacesIfSealed,
		"apps/v1:Deployment.spec.selector":                         provider.Replaces,
		"networking.k8s.io/v1:Ingress.metadata.labels":             provider.Updates,
	} {
		if got, err := explain("", word); err != nil || got.Field.Change != want {
			t.Errorf("%s: %+v, %v; want %q", word, got.Field, err, want)
		}
	}
}

func TestAProjectsQuirksCount(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "quirks"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "quirks", "compute.yaml"), []byte("types: {Autoscaler: {replace: [description]}}"),
		0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := explain(dir, "compute/v1:Autoscaler.description"); err != nil || got.Field.Change != provider.Replaces {
		t.Errorf("%+v, %v", got.Field, err)
	}
}

func TestText(t *testing.T) {
	for word, wants := range map[string][]string{
		"compute/beta:NodeTemplate": {"Proof: has written quirks.", "region string replaces",
			"selfLink string output only"},
		"compute/v1:NodeTemplate":                     {"Proof: matches real recordings."},
		"pubsub/v1:Topic":                             {"name string replaces stands for topicId", "topicId string replaces automatic if unset"},
		"apps/v1:Deployment.spec":                     {"spec.selector LabelSelector replaces required spec.template"},
		"apps/v1:DeploymentPatch.spec":                {"spec.selector LabelSelector is refused spec.strategy"},
		"apps/v1:DeploymentPatch.metadata":            {"metadata.name string replaces required"},
		"storage/v1:Bucket":                           {"Holds data: yes FIELD"},
		"storage/v1:BucketIamMember":                  {"Holds data: no FIELD"},
		"deploymentmanager/v2:Deployment":             {"Holds data: yes, unless deletePolicy is ABANDON"},
		"core/v1:PersistentVolumeClaim":               {"Holds data: yes"},
		"core/v1:ConfigMap":                           {"Holds data: no"},
		"cloudkms/v1:CryptoKeyVersion":                {"keyRingId string replaces required, a parent's full name gives it"},
		"file/v1:Instance.tier":                       {"Evidence: terraform google_filestore_instance immutable: tier"},
		"monitoring/v1:Dashboard":                     {"discovery projects.dashboards.patch update.whole"},
		"workflows/v1:Workflow":                       {"Proof: generic."},
		"compute/beta:NodeTemplate.cpuOvercommitType": {"Values: ", "ENABLED"},
	} {
		got, err := explain("", word)
		for _, want := range wants {
			if err != nil || !strings.Contains(strings.Join(strings.Fields(got.Text()), " "), want) {
				t.Errorf("%s lacks %q: %v\n%s", word, want, err, got.Text())
			}
		}
	}
	if _, err := explain("", "compute/v1:Network.routingConfig.routngMode"); err == nil ||
		!strings.Contains(err.Error(), "did you mean routingMode?") {
		t.Errorf("got %v, want the nearest field", err)
	}
}

func TestASampleOfTypesCanBeExplained(t *testing.T) {
	for i, token := range catalog.Tokens() {
		if i%7 != 0 {
			continue
		}
		if got, err := Explain(packages, catalog.Source(), registry.Project{}, token, ""); err != nil {
			t.Errorf("%s: %v", token, err)
		} else if got.Token != token {
			t.Errorf("%s is explained as %s", token, got.Token)
		}
	}
}

func TestProofPageIsCurrent(t *testing.T) {
	const page = "../../../docs/google-proof.md"
	if *update {
		if err := os.WriteFile(page, []byte(googleentry.ProofPage()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(page); err != nil || string(stored) != googleentry.ProofPage() {
		t.Errorf("%s is out of date (%v); run `make generate`", page, err)
	}
}
