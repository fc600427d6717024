package google

import "testing"

func TestTokensFor(t *testing.T) {
	for terraformType, want := range map[string]string{
		"google_compute_instance":                "compute/v1:Instance",
		"google_compute_global_address":          "compute/v1:GlobalAddress",
		"google_sql_database_instance":           "sqladmin/v1:Instance",
		"google_cloud_run_v2_service":            "run/v2:Service",
		"google_project_service":                 "serviceusage/v1:Service",
		"google_project_iam_member":              "cloudresourcemanager/v3:ProjectIamMember",
		"google_storage_bucket_iam_binding":      "storage/v1:BucketIamBinding",
		"google_compute_managed_ssl_certificate": "compute/v1:SslCertificate",
		"google_service_account":                 "iam/v1:ServiceAccount",
	} {
		if got := TokensFor(terraformType); len(got) == 0 || got[0] != "google-native:"+want {
			t.Errorf("%s: got %v, want %s first", terraformType, got, want)
		}
	}
}
