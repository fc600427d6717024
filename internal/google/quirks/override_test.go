package quirks

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// project returns the library of a project that has one file.
func project(name, text string) *Library {
	return &Library{Dir: Folder, FS: fstest.MapFS{Folder + "/" + name + ".yaml": {Data: []byte(text)}}}
}

func path(text string) value.Path { return must(value.ParsePath(text)) }

func TestAProjectOverridesRules(t *testing.T) {
	replaces := func(field string) func(*Rules) bool {
		return func(r *Rules) bool { return r.Replace.Cover(path(field)) && !r.Exempts(r.Replace, path(field)) }
	}
	// Each case names something that holds with the built-in rules, and no longer with the project's.
	for _, c := range []struct {
		api, name, rules string
		holds            func(*Rules) bool
	}{
		{"storage", "Bucket", "mutable: [location]", replaces("location")},
		{"storage", "Bucket", "createOnly: [location]", replaces("location")},
		{"storage", "Bucket", "not: {replace: [location]}", replaces("location")},
		{"storage", "Bucket", "mutable: [customPlacementConfig.dataLocations]", replaces("customPlacementConfig.dataLocations")},
		{"storage", "Bucket", "also: [{not: {stable: [name]}}]", func(r *Rules) bool { return r.Stable.Has(path("name")) }},
		{"storage", "Bucket", "replaceWarning: ''", func(r *Rules) bool { return r.ReplaceWarning != "" }},
		{"storage", "Bucket", "not: {gone: {state: []}}", func(r *Rules) bool { return r.Gone["state"] != nil }},
		{"storage", "Bucket", "not: {fields: [{path: location}]}", func(r *Rules) bool { return r.Field(path("location")).Assumed != "" }},
		{"pubsub", "Topic", "mutable: [tags]", func(r *Rules) bool { return r.CreateOnly.Has(path("tags")) }},
		{"cloudkms", "KeyRing", "forget: false", func(r *Rules) bool { return r.Forget }},
		{"dns", "ResourceRecordSet", "update: {whole: false}", func(r *Rules) bool { return r.Update.Whole }},
		{"iam", "ServiceAccount", "confirmReads: 0", func(r *Rules) bool { return r.ConfirmReads > 0 }},
		{"deploymentmanager", "Deployment", "not: {staging: {}}", func(r *Rules) bool { return r.Staging != nil }},
		{"compute", "Reservation", "not: {setters: [{method: resize}]}", func(r *Rules) bool { return slices.Contains(r.Methods(), "resize") }},
	} {
		if !c.holds(must(new(Library).For(c.api, "v1", c.name))) {
			t.Errorf("%s: the built-in rules have nothing to override", c.rules)
		}
		for _, file := range []string{c.api, common} {
			if c.holds(must(project(file, "types: {"+c.name+": {"+c.rules+"}}").For(c.api, "v1", c.name))) {
				t.Errorf("%s in %s.yaml changed nothing", c.rules, file)
			}
		}
	}
}

func TestAnOverrideLeavesTheRest(t *testing.T) {
	library := project("pubsub", `
types:
  Subscription:
    echoed:
    mutable: [filter]
    not: {fields: [{path: ackDeadlineSeconds, max: 600}], unordered: [labels]}`)
	rules := must(library.For("pubsub", "v1", "Subscription"))
	if deadline := rules.Field(path("ackDeadlineSeconds")); deadline.Max != nil || deadline.Assumed != "10" {
		t.Errorf("the facts of the deadline are %+v", deadline)
	}
	if !rules.Replace.Has(path("topic")) || !rules.Echoed.Has(path("filter")) {
		t.Errorf("replace is %v and echoed is %v", rules.Replace, rules.Echoed)
	}
	api, resource := typeOf(t, catalog.Source(), "pubsub/v1:Subscription")
	if warnings := library.Strays(catalog.Source(), api, resource); len(warnings) != 1 || !strings.Contains(warnings[0], "not.unordered") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestAConventionIsReplacedWhole(t *testing.T) {
	library := project("storage", "all: {conventions: {linkFields: [a], fullViews: [b]}}\ntypes: {Bucket: {conventions: {linkFields: []}}}")
	got := must(library.For("storage", "v1", "Bucket")).Conventions.OrBuiltIn()
	if len(got.LinkFields) > 0 || !slices.Equal(got.FullViews, []string{"b"}) || len(got.MaskFields) == 0 {
		t.Errorf("the conventions are %+v", got)
	}
}

func typeOf(t *testing.T, schemas schema.Source, name string) (*schema.API, *schema.Resource) {
	t.Helper()
	api, resource, err := schemas.Resource(schema.Google + ":" + name)
	if err != nil {
		t.Fatal(err)
	}
	return api, resource
}

// input returns the flags of the input at a dotted path. One that is no argument counts as output only.
func input(api *schema.API, resource *schema.Resource, dotted string) schema.Flags {
	fields, flags := resource.Args, schema.Flags(0)
	for name := range strings.SplitSeq(dotted, ".") {
		f := fields.Find(name)
		if f == nil {
			return schema.OutputOnly
		}
		fields, flags = api.Fields(f.Type.Innermost().Ref), f.Flags
	}
	return flags
}

func TestAProjectOverridesMarks(t *testing.T) {
	for _, c := range []struct {
		name, text, field string
		flag              schema.Flags
	}{
		{"storage/v1:Bucket", "types: {Bucket: {secret: [labels]}}", "labels", schema.Secret},
		{"storage/v1:Bucket", "all: {secret: [labels.token]}", "labels", schema.Secret},
		{"storage/v1:Bucket", "types: {Bucket: {outputOnly: [rpo]}}", "rpo", schema.OutputOnly},
		{"storage/v1:Bucket", "types: {Bucket: {not: {outputOnly: [owner]}}}", "owner", schema.OutputOnly},
		{"storage/v1:Bucket", "objects: {Bucket: {not: {outputOnly: [owner]}}}", "owner", schema.OutputOnly},
		{"storage/v1:Bucket", "types: {Bucket: {required: ['cors[*].origin']}}", "cors.origin", schema.Required},
		{"storage/v1:Bucket", "objects: {BucketWebsite: {immutable: [notFoundPage]}}", "website.notFoundPage", schema.Immutable},
		{"sqladmin/v1:User", "versions: {v1: {types: {User: {not: {secret: [password]}}}}}", "password", schema.Secret},
		{"compute/v1:Disk", "types: {Disk: {not: {secret: [diskEncryptionKey.rawKey]}}}", "diskEncryptionKey.rawKey", schema.Secret},
	} {
		plain, resource := typeOf(t, catalog.Source(), c.name)
		was := input(plain, resource, c.field).Has(c.flag)
		library := project(plain.Name, c.text)
		if api, changed := typeOf(t, library.Source(catalog.Source()), c.name); input(api, changed, c.field).Has(c.flag) == was {
			t.Errorf("%s did not reach the provider's schema", c.text)
		}
		if code := must(library.ForCode(plain)); input(code, code.Resources[resource.Name], c.field).Has(c.flag) == was {
			t.Errorf("%s did not reach the generator's schema", c.text)
		}
		if input(plain, resource, c.field).Has(c.flag) != was {
			t.Errorf("%s changed the catalog", c.text)
		}
	}
}

// All of a disk's keys are one object, CustomerEncryptionKey.
func TestAMarkStaysAtItsPath(t *testing.T) {
	library := project("compute", "types: {Disk: {not: {secret: [diskEncryptionKey.rawKey]}, outputOnly: [diskEncryptionKey.kmsKeyName]}}")
	api, disk := typeOf(t, library.Source(catalog.Source()), "compute/v1:Disk")
	if !input(api, disk, "diskEncryptionKey.kmsKeyName").Has(schema.OutputOnly) {
		t.Error("the mark is missing")
	}
	if !input(api, disk, "sourceImageEncryptionKey.rawKey").Has(schema.Secret) {
		t.Error("another key is no longer secret")
	}
	code := must(library.ForCode(must(catalog.Load(schema.Google, "compute/v1"))))
	if input(code, code.Resources["Disk"], "sourceImageEncryptionKey.kmsKeyName").Has(schema.OutputOnly) {
		t.Error("another key lost a field in the generated code")
	}
}

func TestAProjectOverridesIDsAndHoldings(t *testing.T) {
	library := project("storage", "collections: {buckets: {idPattern: 'acme-.*'}}\nholdings: {none: [Bucket]}")
	if _, bucket := typeOf(t, library.Source(catalog.Source()), "storage/v1:Bucket"); bucket.Args.Find("name").Type.Pattern != "acme-.*" {
		t.Errorf("the name is %+v", bucket.Args.Find("name"))
	}
	if must(library.Holding(schema.Google+":storage/v1:Bucket", "")).Data {
		t.Error("a bucket still holds data")
	}
}
