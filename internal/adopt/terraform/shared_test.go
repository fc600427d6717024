package terraform_test

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/adopt/terraform/google"
)

func TestSharedTerraformStack(t *testing.T) {
	dir := cmp.Or(os.Getenv("PURLIN_TERRAFORM_STACK"), "../../../../shared/terraform-stack")
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("no state of the real Google provider to read (set PURLIN_TERRAFORM_STACK): %v", err)
	}
	file, err := os.Open(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	state, err := terraform.Read(file, file.Name())
	if err != nil {
		t.Fatal(err)
	}
	// No provider is allowed, so this fails unless every resource has a native type.
	options := terraform.Options{Dir: dir, Mappers: []terraform.Mapper{google.Mapper{}}}
	survey, err := terraform.NewSurvey(t.Context(), terraform.NewWorkspace(t), state, options)
	if err != nil {
		t.Fatal(err)
	}
	found, managed := map[string]adopt.Found{}, map[string]bool{}
	for _, f := range survey.Estate.Objects {
		found[f.Address], managed[f.Address] = f, true
	}
	if handover := survey.Handover(managed); len(handover.Forget) != 19 || len(handover.Stays) > 0 {
		t.Errorf("Terraform is to forget %d resources and keep %q, want 19 and none", len(handover.Forget), handover.Stays)
	}
	const bucket = `google_storage_bucket.logs["a"]`
	if got := found[bucket]; got.Name != "logs-a" || path.Base(got.ID) != "acme-logs-a" {
		t.Errorf("the bucket is %q with the id %q", got.Name, got.ID)
	}
	if got := found["google_storage_bucket_iam_member.read"].DependsOn; !slices.Equal(got, []string{"google_service_account.app", bucket}) {
		t.Errorf("the grant depends on %q", got)
	}
	if got := found["google_secret_manager_secret_version.pw"].Inputs.Value(); !got.HasSecret() {
		t.Errorf("the secret's data is not secret: %s", got)
	}
	if got := survey.Estate.Settings["google:project"].Text(); got != "acme" {
		t.Errorf("the project is %q", got)
	}
}
