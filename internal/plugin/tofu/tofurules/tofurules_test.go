package tofurules

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestHoldsData(t *testing.T) {
	project := fstest.MapFS{
		Path("cyrilgdn/postgresql"): {Data: []byte("\ufeffholdings:\r\n  data: [postgresql_role]\r\n  none: [postgresql_ext*]\r\n")},
	}
	for _, tc := range []struct {
		source, typeName string
		want             bool
	}{
		{"hashicorp/tls", "tls_private_key", false},
		{"opentofu/random", "random_pet", false},
		{"stranger/tls", "tls_private_key", true},
		{"hashicorp/google-beta", "google_project_iam_member", false},
		{"hashicorp/google", "google_storage_bucket", true},
		{"cyrilgdn/postgresql", "postgresql_database", true},
		{"hashicorp/postgresql", "postgresql_grant", false},
		{"cyrilgdn/postgresql", "postgresql_grant", false},
		{"cyrilgdn/postgresql", "postgresql_role", true},
		{"cyrilgdn/postgresql", "postgresql_extension", false},
	} {
		rules, err := Load(project, tc.source)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := rules.HoldsData(tc.typeName); got != tc.want {
			t.Errorf("%s of %s: got %v, want %v", tc.typeName, tc.source, got, tc.want)
		}
	}
}

func TestShippedRulesLoad(t *testing.T) {
	names, _ := fs.Glob(shipped, "rules/*/*.yaml")
	if len(names) == 0 {
		t.Fatal("there are no rules")
	}
	for _, name := range names {
		rules, err := Load(nil, strings.TrimSuffix(strings.TrimPrefix(name, "rules/"), ".yaml"))
		if err != nil || len(rules.files) != 2 || rules.files[1].Evidence == "" {
			t.Errorf("%s: got %v, %v", name, rules, err)
		}
	}
}

func TestBadRulesAreRefused(t *testing.T) {
	own := Path("acme/shelf")
	for _, tc := range []struct{ name, text, want string }{
		{own, "holdings: {none: [Box]}", `"Box" is not a provider's name`},
		{own, "holding: {none: [shelf_box]}", "holdings"},
		{own, "version: 2", "2"},
		{own, "\n", "the file is empty"},
		{Folder + "/shelf.yaml", "", "no provider reads"},
		{Folder + "/acme/shelf.yml", "", "no provider reads"},
	} {
		_, err := Load(fstest.MapFS{tc.name: {Data: []byte(tc.text)}}, "acme/shelf")
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s with %q: got %v, want %q", tc.name, tc.text, err, tc.want)
		}
	}
}
