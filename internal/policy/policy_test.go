package policy

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	bucket     = "google-native:storage/v1:Bucket"
	binding    = "google-native:storage/v1:BucketIamBinding"
	member     = "google-native:storage/v1:BucketIamMember"
	disk       = "google-native:compute/v1:Disk"
	deployment = "kubernetes:apps/v1:Deployment"
	foreign    = "aws:s3/bucket:Bucket"
	secretText = "hunter2-hunter2"

	noPublic = `rules:
- name: no-public-buckets
  types: ["storage/v1:BucketIamMember"]
  require: inputs.member != "allUsers"
  message: buckets stay private
`
)

type builtIn struct{}

func (builtIn) Tokens() ([]string, error) { return catalog.Tokens(), nil }

func (builtIn) Resource(token string) (*schema.API, *schema.Resource, error) {
	api, resource, err := catalog.Source().Resource(token)
	if errors.Is(err, catalog.ErrUnknownType) {
		return nil, nil, nil
	}
	return api, resource, err
}

// tree reads JSON in which "?" is unknown and "!" a secret.
func tree(t testing.TB, text string) value.Value {
	v, err := value.ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v.Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		if node.Text() == "!" {
			return value.String(secretText).Secret(), true
		}
		return value.Unknown(), node.Text() == "?"
	})
}

func created(t testing.TB, token, name, inputs string) plan.Subject {
	step := &plan.Step{Goal: goal.Goal{URN: urn.New("prod", "shop", "", token, name), Kind: goal.Managed}, Action: plan.Create}
	return plan.Subject{Step: step, Inputs: tree(t, inputs)}
}

func own(text string) Folder {
	return Folder{Name: Dir, Files: fstest.MapFS{"rules.yaml": {Data: []byte(text)}}}
}

func imposed(text string) Folder { return Folder{Name: "org", Files: own(text).Files, Imposed: true} }

func oneRule(types, require string) string {
	return fmt.Sprintf("rules:\n- name: r\n  types: [%q]\n  require: |\n    %s\n", types, require)
}

func review(folders []Folder, subjects ...plan.Subject) (plan.Review, error) {
	set, err := Load(folders, "shop", "prod", builtIn{})
	if err != nil || set == nil {
		return plan.Review{}, err
	}
	return set.Review(plan.Up, subjects)
}

func wantVerdict(t *testing.T, rules string, subject plan.Subject, want plan.Verdict) {
	t.Helper()
	got, err := review([]Folder{own(rules)}, subject)
	var verdict plan.Verdict
	if len(got.Findings) > 0 {
		verdict = got.Findings[0].Verdict
	}
	if err != nil || verdict != want {
		t.Errorf("%son %s: got %+v and %v, want %q", rules, subject.Inputs, got.Findings, err, want)
	}
	if text := strings.ToLower(fmt.Sprint(got, err)); strings.Contains(text, "unter") {
		t.Errorf("a secret shows: %s", text)
	}
}

func TestVerdicts(t *testing.T) {
	const pass, violation, unchecked, broken = plan.Verdict(""), plan.Violation, plan.Unchecked, plan.Unjudgeable
	const ten, containers = "[0,1,2,3,4,5,6,7,8,9]", `{"spec": {"template": {"spec": {"containers": %s}}}}`
	const pinned = `inputs.spec.template.spec.containers.all(c, !c.image.endsWith(":latest"))`
	for _, tc := range []struct {
		token, require, inputs string
		want                   plan.Verdict
	}{
		{member, `inputs.member != "allUsers"`, `{"member": "allUsers"}`, violation},
		{member, `inputs.member != "allUsers"`, `{"member": "user:a@example.com", "bucket": "?"}`, pass},
		{member, `inputs.member != "allUsers"`, `{"member": "?"}`, unchecked},
		{member, `inputs.member != "allUsers"`, `"?"`, unchecked},
		{member, `name == "x" && stack == "prod" && project == "shop" && type == "storage/v1:BucketIamMember"`, `{}`, pass},
		{member, `action == "create" && old == null && !dataLoss && !options.protect && type(name) == string`, `{}`, pass},
		{member, `old.member == inputs.member`, `{}`, broken},

		{bucket, `inputs.iamConfiguration.publicAccessPrevention == "enforced"`, `{}`, violation},
		{bucket, `!inputs.versioning.enabled && size(inputs.cors) == 0 && !has(inputs.versioning.enabled)`, `{}`, pass},
		{bucket, `inputs.labels.team != ""`, `{"location": "?"}`, broken},
		{bucket, `inputs.labels.?team.orValue("") != ""`, `{}`, violation},
		{bucket, `inputs.labels.?team.orValue("") != ""`, `{"labels": {"team": "?"}}`, unchecked},
		{bucket, `inputs.?location.orValue("US") == "EU"`, `{"location": "?"}`, unchecked},
		{bucket, `"team" in inputs.labels`, `{"labels": {"other": "?"}}`, violation},
		{bucket, `"team" in inputs.labels`, `{"labels": "?"}`, unchecked},
		{bucket, `inputs.labels == {"a": "b"}`, `{"labels": {"a": "?"}}`, unchecked},
		{bucket, `has(inputs.location)`, `{"location": "?"}`, unchecked},
		{bucket, `has(inputs.versioning.enabled)`, `{"versioning": "?"}`, unchecked},
		{bucket, `has(inputs.name) && inputs.location == "EU"`, `{"name": "?", "location": "US"}`, violation},

		{binding, `!("allUsers" in inputs.members)`, `{"members": ["?", "allUsers"]}`, violation},
		{binding, `!("allUsers" in inputs.members)`, `{"members": ["?", "a"]}`, unchecked},
		{binding, `inputs.members.all(m, m != "allUsers")`, `{"members": ["?", "allUsers"]}`, violation},
		{binding, `inputs.members.all(m, m != "allUsers")`, `{"members": ["?", "a"]}`, unchecked},
		{binding, `["a"] == inputs.members`, `{"members": ["?"]}`, unchecked},
		{binding, `!sets.intersects(["allUsers"], inputs.members)`, `{"members": ["?"]}`, unchecked},

		{disk, `inputs.sizeGb <= 100`, `{"sizeGb": "20"}`, pass},
		{disk, `inputs.sizeGb <= 9007199254740992`, `{"sizeGb": "9007199254740993"}`, violation},
		{deployment, pinned, fmt.Sprintf(containers, `[{"image": "?"}, {"image": "a:latest"}]`), violation},
		{deployment, pinned, fmt.Sprintf(containers, `[{"image": "a:1", "name": "?"}]`), pass},
		{deployment, `inputs.metadata.namespace != "default"`, `{"metadata": {"namespace": "default"}}`, violation},
		{foreign, `inputs.acl != "public"`, `{"acl": "public"}`, violation},
		{foreign, `inputs.acll != "public"`, `{"acl": "public"}`, broken},
		{foreign, `inputs.acl`, `{"acl": "public"}`, broken},

		{member, `size(inputs.member) > 20`, `{"member": "!"}`, violation},
		{member, `{"a": true}[inputs.member.substring(1).upperAscii()]`, `{"member": "!"}`, broken},
		{member, strings.Repeat(ten+".all(x, ", 9) + "name != ''" + strings.Repeat(")", 9), `{}`, broken},
	} {
		wantVerdict(t, oneRule(urn.ShortType(tc.token), tc.require), created(t, tc.token, "x", tc.inputs), tc.want)
	}
}

func TestWhichResourcesARuleSees(t *testing.T) {
	small := oneRule("compute/v1:Disk", "inputs.sizeGb < 10")
	alpha := created(t, "google-native:compute/alpha:Disk", "x", `{"sizeGb": "20"}`)
	wantVerdict(t, small, alpha, plan.Violation)
	wantVerdict(t, small+"  exceptTypes: [compute/alpha:Disk]\n", alpha, "")
	wantVerdict(t, small, created(t, "google-native:compute/v1:RegionDisk", "x", `{"sizeGb": "20"}`), "")

	labeled := oneRule("storage/*", `"team" in inputs.labels`)
	wantVerdict(t, labeled, created(t, member, "x", `{}`), plan.Unjudgeable)
	wantVerdict(t, labeled+"  withFields: [labels]\n", created(t, member, "x", `{}`), "")
	wantVerdict(t, labeled+"  withFields: [labels]\n", created(t, bucket, "x", `{}`), plan.Violation)
	wantVerdict(t, oneRule("tofu:a/b:C", "false")+"  allowUnknownTypes: true\n", created(t, bucket, "x", `{}`), "")

	const hooks = `{"hooks": [{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {"hostNetwork": %t}}]}`
	confined := oneRule("core/v1:Pod", "!inputs.spec.hostNetwork")
	wantVerdict(t, confined, created(t, chartHooks, "x", fmt.Sprintf(hooks, true)), plan.Violation)
	wantVerdict(t, confined, created(t, chartHooks, "x", fmt.Sprintf(hooks, false)), "")

	deleted := created(t, member, "x", `{"member": "allUsers"}`)
	deleted.Step.Action, deleted.Before = plan.Delete, &provider.Object{Inputs: deleted.Inputs.Fields()}
	wantVerdict(t, noPublic, deleted, "")
	wantVerdict(t, oneRule("*:BucketIamMember", `action != "delete" || old.member != "allUsers"`), deleted, plan.Violation)
}

func TestBadRulesAreErrors(t *testing.T) {
	edited := func(old, next string) string { return strings.Replace(noPublic, old, next, 1) }
	const exempt = "exemptions:\n- {rule: no-public-buckets, resources: [x]}\n"
	for rules, want := range map[string]string{
		edited("inputs.member", "inputs.membr"):                        "did you mean member?",
		edited("inputs.member", "input.member"):                        "undeclared reference to 'input'",
		edited("IamMember", "IamMembr"):                                "storage/v1:BucketIamMember",
		edited("storage/v1:BucketIamMember", "storge/*"):               "matches no type",
		edited("v1", "v9"):                                             "matches no type",
		edited("require:", "requires:"):                                "requires",
		edited("rules:", "rule:"):                                      "rule",
		edited(`"allUsers"`, "1"):                                      "no matching overload",
		edited(` != "allUsers"`, ""):                                   "true or false",
		edited(`"allUsers"`, ""):                                       "Syntax error",
		edited(`inputs.member != "allUsers"`, "! has(inputs.member)"):  "takes a ! at the start for a tag",
		edited(`inputs.member != "allUsers"`, "!has(inputs.member)"):   "takes a ! at the start for a tag",
		edited(`inputs.member != "allUsers"`, `"a" in inputs.members`): "require: |",
		oneRule("storage/v1:Bucket", "!has(inputs.versioning.enable)"): "undefined field 'enable'",
		oneRule("compute/v1:Disk", `inputs.status != "FAILED"`):        "undefined field 'status'",
		oneRule("storage/*", `inputs.labls.size() > 0`):                "undefined field 'labls'",
		oneRule("*", `action != "destroy"`):                            `"destroy" is none of the values`,
		oneRule("*", `name.matches("(")`):                              "matches",
		oneRule("*", strings.Repeat("true&&", 2000)+"true"):            "limit",
		noPublic + strings.TrimPrefix(noPublic, "rules:\n"):            "already",
		" \n":                               "the file is empty",
		noPublic + "-\n":                    "empty",
		noPublic + "---\n" + noPublic:       "document",
		noPublic + exempt:                   "gives no reason",
		"version: 2\n" + noPublic:           "upgrade",
		strings.Repeat("# filler\n", 1<<17): "1 MiB",
	} {
		_, err := review([]Folder{own(rules)})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "rules.yaml") {
			t.Errorf("%.300s: got %v, want an error with %q and the file", rules, err, want)
		}
	}
}

func TestExemptions(t *testing.T) {
	const exempt = "exemptions:\n- {rule: no-public-buckets, resources: [site], reason: it is the website%s}\n"
	plain, public := fmt.Sprintf(exempt, ""), created(t, member, "site", `{"member": "allUsers"}`)
	private := created(t, member, "site", `{"member": "user:a@example.com"}`)
	for name, tc := range map[string]struct {
		folders []Folder
		subject plan.Subject
		want    string
	}{
		"own rule":      {[]Folder{own(noPublic + plain)}, public, " exempt false buckets stay private it is the website"},
		"other stack":   {[]Folder{own(noPublic + fmt.Sprintf(exempt, ", stacks: [dev]"))}, public, " violation "},
		"other project": {[]Folder{imposed(noPublic + fmt.Sprintf(exempt, ", projects: [blog]"))}, public, " violation "},
		"spent":         {[]Folder{own(noPublic + plain)}, private, "is spent"},
		"no such rule":  {[]Folder{own(plain)}, public, "no such rule"},
		"imposed":       {[]Folder{imposed(noPublic), own(plain)}, public, "may not exempt itself"},
		"shadowed":      {[]Folder{imposed(noPublic), own(noPublic + plain)}, public, "already"},
		"allowed":       {[]Folder{imposed(noPublic + "  allowProjectExemptions: true\n"), own(plain)}, public, " exempt "},
		"by its owners": {[]Folder{imposed(noPublic + plain)}, public, " exempt "},
		"empty folder":  {[]Folder{imposed("# later\n"), own(noPublic)}, private, "holds no rule"},
	} {
		if got := fmt.Sprint(review(tc.folders, tc.subject)); !strings.Contains(got, tc.want) {
			t.Errorf("%s: got %s, want %q", name, got, tc.want)
		}
	}
}

func TestFilesReadAlikeHoweverTheyAreSaved(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(noPublic)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"a.yml": noPublic, "A.YAML": noPublic, "team/a.yaml": noPublic, "bom.yaml": "\ufeff" + noPublic, "wide.yaml": string(wide),
		"crlf.yaml": strings.ReplaceAll(noPublic, "\n", "\r\n"), "marked.yaml": "---\nversion: 1\n" + noPublic,
	} {
		files := fstest.MapFS{name: {Data: []byte(text)}, "README.md": {Data: []byte("a: [")}, "._a.yaml": {Data: []byte{0}}}
		got, err := review([]Folder{{Files: files}}, created(t, member, "x", `{"member": "allUsers"}`))
		if err != nil || len(got.Findings) != 1 || got.Findings[0].Verdict != plan.Violation {
			t.Errorf("%s: got %v and %v", name, got, err)
		}
	}
	if _, err := review([]Folder{{Files: fstest.MapFS{"a.yaml.txt": {}}}}); err == nil {
		t.Error("a.yaml.txt was passed over")
	}
}

// BenchmarkReview has 50 rules that each apply to all of 10,000 resources.
func BenchmarkReview(b *testing.B) {
	rules := "rules:\n"
	for i := range 50 {
		rules += fmt.Sprintf("- {name: r%d, types: [storage/v1:Bucket], require: 'inputs.location != \"X%d\" && \"a\" in inputs.labels'}\n", i, i)
	}
	subjects := make([]plan.Subject, 10_000)
	for i := range subjects {
		subjects[i] = created(b, bucket, fmt.Sprint(i), `{"location": "EU", "labels": {"a": "b"}}`)
	}
	for b.Loop() {
		if got, err := review([]Folder{own(rules)}, subjects...); err != nil || len(got.Findings) > 0 {
			b.Fatal(got.Findings, err)
		}
	}
}

func TestFormat1Opens(t *testing.T) {
	got, err := review([]Folder{{Files: os.DirFS("testdata/format1")}}, created(t, bucket, "scratch", `{}`), created(t, bucket, "logs", `{}`))
	if err != nil || len(got.Findings) != 2 || got.Findings[0].Verdict != plan.Exempt || !got.Findings[1].Fails() || got.Findings[1].Blocks() {
		t.Errorf("got %+v and %v, want an exemption and a piece of advice", got, err)
	}
}
