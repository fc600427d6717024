package catalog

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
)

func TestPulumiTokensAreListedOrExplained(t *testing.T) {
	path := cmp.Or(os.Getenv("PURLIN_PULUMI_TOKENS"), "../../../../shared/reference/google-native-tokens.txt")
	list, err := os.ReadFile(path)
	if err != nil {
		t.Skipf("no list of google-native's tokens to compare with (set PURLIN_PULUMI_TOKENS): %v", err)
	}
	docs, err := os.ReadFile("../../../docs/types.md")
	if err != nil {
		t.Fatal(err)
	}
	ours, theirs, missing := Tokens(), strings.Fields(string(list)), 0
	for _, token := range theirs {
		if _, ok := slices.BinarySearch(ours, token); ok {
			continue
		}
		missing++
		parsed, _ := schema.ParseToken(token)
		module, name := parsed.Module, parsed.Name
		if !strings.Contains(string(docs), "`"+module+"`") && !strings.Contains(string(docs), "`"+module+":"+name+"`") {
			t.Errorf("docs/types.md gives no reason for leaving out %s", token)
		}
	}
	if len(theirs) == 0 || missing*20 > len(theirs) {
		t.Errorf("%d of %d tokens are missing, which is over 5%%", missing, len(theirs))
	}
}

func TestLifecyclesAndIDStyles(t *testing.T) {
	for word, want := range map[string]struct {
		lifecycle schema.Lifecycle
		id        schema.IDStyle
	}{
		"cloudresourcemanager/v3:FolderIamMember":        {lifecycle: schema.IAMMember},
		"cloudresourcemanager/v3:OrganizationIamBinding": {lifecycle: schema.IAMBinding},
		"cloudkms/v1:KeyRingCryptoKeyIamPolicy":          {lifecycle: schema.IAMPolicy},
		"secretmanager/v1:RegionalSecretIamMember":       {lifecycle: schema.IAMMember},
		"serviceusage/v1:Service":                        {lifecycle: schema.Service},
		"compute/v1:ImageFromFamily":                     {lifecycle: schema.ReadOnly},
		"compute/v1:Zone":                                {lifecycle: schema.ReadOnly},
		"secretmanager/v1:SecretVersion":                 {schema.Version, schema.IDFromServer},
		"storage/v1:BucketObject":                        {schema.Media, schema.IDInBody},
		"iam/v1:Key":                                     {schema.Issued, schema.IDFromServer},
		"container/v1:Cluster":                           {schema.Cluster, schema.IDInBody},
		"apigee/v1:Apidoc":                               {id: schema.IDFromServer},
		"apigee/v1:Apicategory":                          {id: schema.IDFromServer},
		"compute/alpha:FolderGlobalVmExtensionPolicy":    {id: schema.IDInBody},
	} {
		_, r, err := Source().Resource(schema.Google + ":" + word)
		if err != nil {
			t.Fatal(err)
		}
		if r.Lifecycle != want.lifecycle || r.REST.IDStyle != want.id {
			t.Errorf("%s: lifecycle %q and id %q, want %+v", word, r.Lifecycle, r.REST.IDStyle, want)
		}
		if declarable := slices.Contains(Tokens(), schema.Google+":"+word); declarable == (want.lifecycle == schema.ReadOnly) {
			t.Errorf("%s: listed among the types to declare: %v", word, declarable)
		}
	}
}
