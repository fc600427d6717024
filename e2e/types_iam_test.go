package e2e

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// typesProgram returns a main.go that imports the given generated packages. In its
// body, set is the setting that a test changes between runs, to save a build.
func typesProgram(module, body string, packages ...string) string {
	imports := `"github.com/purlin-iac/purlin"; "os"; "strings"; `
	for _, dir := range packages {
		imports += fmt.Sprintf("%q; ", module+"/gen/google/"+dir)
	}
	source := program(module, "set := strings.Fields(os.Getenv(\"SET\")); _ = set\n"+body)
	_, rest, _ := strings.Cut(source, "\nfunc ok")
	return "package main\nimport (" + imports + ")\nfunc ok" + rest
}

// askGoogle calls the emulator behind Purlin's back, and returns the body of its reply.
func (p *project) askGoogle(verb, path, body string) string {
	p.t.Helper()
	recorder := httptest.NewRecorder()
	p.google.ServeHTTP(recorder, httptest.NewRequest(verb, path, strings.NewReader(body)))
	if recorder.Code != 200 {
		p.t.Fatalf("%s %s: %d %s", verb, path, recorder.Code, recorder.Body)
	}
	return recorder.Body.String()
}

const jobsTopic = "/pubsub.googleapis.com/v1/projects/acme/topics/jobs"

// granted checks who holds which role on the topic, written like viewer=ann.
func (p *project) granted(want ...string) {
	p.t.Helper()
	policy, err := value.ParseJSON([]byte(p.askGoogle("GET", jobsTopic+":getIamPolicy", "")))
	must(p.t, err)
	var got []string
	for _, binding := range policy.Get("bindings").Items() {
		for _, member := range binding.Get("members").Items() {
			got = append(got,
				strings.NewReplacer("roles/", "", "user:", "", "@example.com", "").Replace(binding.Get("role").Text()+"="+member.Text()))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		p.t.Fatalf("the policy grants %v, want %v", got, want)
	}
}

// Each word of SET is FORM/NAME/USER,USER.
const grantsBody = `for _, word := range set {
	part := strings.Split(word, "/")
	var members purlin.StringList
	for _, user := range strings.Split(part[2], ",") { members = append(members, purlin.String("user:"+user+"@example.com")) }
	topic, role := purlin.String("jobs"), purlin.String("roles/viewer")
	switch part[0] {
	case "member":
		ok(pubsub.NewTopicIamMember(ctx, part[1], &pubsub.TopicIamMemberArgs{Name: topic, Role: role, Member: members[0]}))
	case "binding":
		ok(pubsub.NewTopicIamBinding(ctx, part[1], &pubsub.TopicIamBindingArgs{Name: topic, Role: role, Members: members}))
	case "policy":
		ok(pubsub.NewTopicIamPolicy(ctx, part[1], &pubsub.TopicIamPolicyArgs{TopicId: topic,
			Bindings: pubsub.BindingList{{Role: role, Members: members}}}))
	}
}`

func grantsProject(t *testing.T) *project {
	p := newProject(t, "grants", emulator.Options{}, "pubsub/v1:TopicIamMember", "pubsub/v1:TopicIamBinding", "pubsub/v1:TopicIamPolicy")
	p.write("main.go", typesProgram("grants", grantsBody, "pubsub/v1"))
	p.askGoogle("PUT", jobsTopic, "{}")
	p.askGoogle("POST", jobsTopic+":setIamPolicy", `{"policy":{"bindings":[
		{"role":"roles/owner","members":["user:boss@example.com"]},{"role":"roles/viewer","members":["user:old@example.com"]}]}}`)
	return p
}

func TestMembersAreAdditive(t *testing.T) {
	t.Parallel()
	p := grantsProject(t)
	p.env["SET"] = "member/a/ann member/b/bob"
	p.up(plan.Summary{Create: 2})
	p.granted("owner=boss", "viewer=ann", "viewer=bob", "viewer=old")

	p.env["SET"] = "member/renamed/Ann member/b/bob"
	p.up(plan.Summary{})
	p.wrote()

	p.env["SET"] = "member/c/cat"
	p.ok("stack", "new", "other")
	p.ok("up", "--yes", "--stack", "other")
	p.env["SET"] = "member/c/cat member/o/old"
	p.fails("up", "--yes", "--stack", "other").says("already exists", "user:old@example.com")
	p.ok("destroy", "--yes")
	p.granted("owner=boss", "viewer=cat", "viewer=old")

	p.ok("import", "--stack", "other", "pubsub/v1:TopicIamMember", "o", "projects/acme/topics/jobs roles/viewer user:old@example.com").
		says("NewTopicIamMember")
	p.ok("preview", "--stack", "other", "--expect-no-changes")
}

func TestAuthoritativeForms(t *testing.T) {
	t.Parallel()
	p := grantsProject(t)
	p.env["SET"] = "member/a/ann"
	p.ok("up", "--yes")

	p.env["SET"] = "member/a/ann binding/v/bob"
	p.fails("preview").says("authoritative", "user:ann@example.com")

	// The member goes last, and must leave the grant that the binding now holds.
	p.env["SET"] = "binding/v/ann,bob"
	p.ok("preview").says("removes user:old@example.com (roles/viewer)").omits("boss")
	p.up(plan.Summary{Create: 1, Delete: 1})
	p.granted("owner=boss", "viewer=ann", "viewer=bob")

	p.env["SET"] = "member/b/bob"
	p.up(plan.Summary{Create: 1, Delete: 1})
	p.granted("owner=boss", "viewer=bob")

	p.env["SET"] = "policy/all/bob,cat"
	p.ok("up", "--yes").says("removes user:boss@example.com (roles/owner)")
	p.granted("viewer=bob", "viewer=cat")
	p.ok("destroy", "--yes")
	p.granted("viewer=bob", "viewer=cat")
}

func TestGrantFollowsItsReplacedTarget(t *testing.T) {
	t.Parallel()
	p := newProject(t, "follow", emulator.Options{}, "storage/v1:Bucket", "storage/v1:BucketIamMember")
	p.write("main.go", typesProgram("follow", `
ok(storage.NewBucket(ctx, "logs", &storage.BucketArgs{Name: purlin.String("logs"),
	Location: purlin.String(set[0])}, purlin.ReplaceOnChanges("location")))
ok(storage.NewBucketIamMember(ctx, "ann", &storage.BucketIamMemberArgs{
	Name: purlin.String("logs"), Role: purlin.String("roles/storage.objectViewer"), Member: purlin.String("user:ann@example.com")}))`,
		"storage/v1"))
	for _, step := range []struct {
		location string
		want     plan.Summary
	}{{"US", plan.Summary{Create: 2}}, {"EU", plan.Summary{Replace: 2}}} {
		p.env["SET"] = step.location
		p.write("purlin.dev.yaml", "allowDataLoss: [logs]\n")
		p.up(step.want)
		if policy := p.askGoogle("GET", "/storage.googleapis.com/storage/v1/b/logs/iam", ""); !strings.Contains(policy, "user:ann@example.com") {
			t.Errorf("in %s the policy is %s", step.location, policy)
		}
	}
}
