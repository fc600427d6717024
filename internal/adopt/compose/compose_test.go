package compose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func parse(t *testing.T, text string) value.Object {
	t.Helper()
	v, err := value.ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v.Fields()
}

func spell(pieces []Piece) (text string) {
	for _, piece := range pieces {
		if text += piece.Text; piece.Node != nil {
			text += "{" + piece.Node.Name + "." + piece.Output.String() + map[bool]string{true: ", last part"}[piece.LastPart] + "}"
		}
	}
	return text
}

func TestLink(t *testing.T) {
	const link = "https://www.googleapis.com/compute/v1/projects/acme/global/networks/web"
	node := func(name, token, id, inputs, outputs string) *Node {
		object := provider.Object{ID: id, Identity: name, Inputs: parse(t, inputs), Outputs: parse(t, outputs)}
		return &Node{Name: name, Token: token, Inputs: object.Inputs, Object: object}
	}
	const google = "google-native:"
	suffix := node("suffix", "tofu:hashicorp/random:Id", "obLD", `{}`, `{"hex":"a1b2c3"}`)
	secret := node("secret", "tofu:hashicorp/random:Password", "none", `{}`, `{}`)
	secret.Object.Outputs["result"] = value.String("swordfish").Secret()
	linker := NewLinker([]*Node{
		suffix, secret,
		node("net", google+"compute/v1:Network", link, `{"name":"web"}`, `{"name":"web","selfLink":"`+link+`"}`),
		node("vm", google+"compute/v1:Instance", "projects/acme/zones/z/instances/main", `{"name":"main"}`, `{"name":"main"}`),
		node("pool", google+"compute/v1:InstanceGroupManager", "projects/acme/zones/z/instanceGroupManagers/pool", `{}`,
			`{"instanceGroup":"projects/acme/zones/z/instanceGroups/pool","zone":"projects/acme/zones/z"}`),
		node("ip", google+"compute/v1:Address", "ip", `{"address":"10.0.0.1"}`, `{"address":"10.0.0.1"}`),
		node("robot", google+"iam/v1:ServiceAccount", "x", `{}`, `{"email":"ci@acme.example"}`),
		node("logs", google+"storage/v1:Bucket", "b/logs-a1b2c3", `{"name":"logs-a1b2c3"}`, `{"name":"logs-a1b2c3","projectNumber":"987654321"}`),
		node("other", google+"cloudresourcemanager/v3:Project", "projects/555666777", `{}`, `{"name":"projects/555666777"}`),
		node("home", google+"cloudresourcemanager/v1:Project", "acme", `{}`, `{"projectNumber":"123456789"}`),
	})
	for _, tc := range []struct {
		field, text, want string
		after             *Node
		secret            bool
	}{
		{field: "x", text: link, want: "{net.selfLink}"},
		{field: "x", text: strings.Replace(link, "v1", "beta", 1), want: "{net.selfLink}"},
		{field: "x", text: "projects/acme/global/networks/web", want: "projects/acme/global/networks/{net.name}"},
		{field: "x", text: link + "-old"},
		{field: "x", text: "projects/acme/zones/z/instanceGroups/pool", want: "{pool.instanceGroup}"},
		{field: "x", text: "projects/acme/zones/z"},
		{field: "network", text: "web", want: "{net.name}"},
		{field: "tier", text: "web"},
		{field: "instance", text: "main"}, // a database's instance is not Compute's
		{field: "x", text: "serviceAccount:ci@acme.example", want: "serviceAccount:{robot.email}"},
		{field: "x", text: "serviceAccount:old-ci@acme.example"},
		{field: "x", text: "ci@acme.example.org"},
		{field: "x", text: "http://10.0.0.1:80", want: "http://{ip.address}:80"},
		{field: "x", text: "10.0.0.12 110.0.0.1 10.0.0.1/24"},
		{field: "x", text: "service-123456789@agents.example", want: "service-{home.projectNumber}@agents.example"},
		{field: "x", text: "service-987654321@agents.example"},
		{field: "x", text: "555666777@agents.example", want: "{other.name, last part}@agents.example"},
		{field: "x", text: "data-a1b2c3"},
		{field: "x", text: "data-a1b2c3", after: suffix, want: "data-{suffix.hex}"},
		{field: "bucket", text: "logs-a1b2c3", after: suffix, want: "{logs.name}"},
		{field: "x", text: "swordfish", secret: true, want: "{secret.result}"},
		{field: "x", text: "hunter2 ci@acme.example", secret: true},
	} {
		n := &Node{Token: google + "sqladmin/v1:Database", Inputs: value.Object{tc.field: value.String(tc.text).SecretIf(tc.secret)}}
		if tc.after != nil {
			n.After = []*Node{tc.after}
		}
		linker.Link(n, true)
		if got := spell(n.Links[tc.field]); got != tc.want {
			t.Errorf("%s: %s is linked as %q, want %q", tc.field, tc.text, got, tc.want)
		}
	}
}

func TestArrange(t *testing.T) {
	a, b, c, d := &Node{Name: "a", File: "x"}, &Node{Name: "b", File: "y"}, &Node{Name: "c", File: "x"}, &Node{Name: "d", File: "y"}
	// The text of a mentions b, which is known to need a. And d, which is outside that cycle, is met first.
	a.Link(value.Keys("note"), b.output("name"))
	d.Link(value.Keys("note"), b.output("name"))
	b.After, c.After = []*Node{a}, []*Node{a, b, d}
	f, _ := Arrange([]*Node{d, c, a, b}, nil)
	var got []string
	for _, r := range f.Resources {
		got = append(got, fmt.Sprint(r.Name, len(r.Links), r.After))
	}
	if want := "a0 [],b0 [0],d1 [1],c0 [2]"; strings.Join(got, ",") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestTracerSparesWhatAnIDShows(t *testing.T) {
	tracer := NewTracer([]string{"projects/acme/topics/sample-events"}, value.List(value.String("sample"), value.String("hunter2")).Secret())
	for text, want := range map[string]bool{"topics/sample-events": false, "sample": false, "sample:hunter2": true} {
		if got := tracer.Mark(value.String(text)).IsSecret(); got != want {
			t.Errorf("%s: secret is %t", text, got)
		}
	}
}

func TestExportQuotesARandomName(t *testing.T) {
	pet := &Node{Name: "pet", Token: "tofu:hashicorp/random:Pet"}
	pet.Object = provider.Object{ID: "calm-otter", Outputs: parse(t, `{"id":"calm-otter"}`)}
	disk := &Node{Name: "disk", Token: "google-native:compute/v1:Disk"}
	disk.Object = provider.Object{ID: "disk", Outputs: parse(t, `{"platform":"x86-64"}`)}
	export := NewLinker([]*Node{pet, disk}).Export("url", value.String("https://calm-otter.example/calm-otters/x86-64"))
	var got []string
	for _, pieces := range export.Links {
		got = append(got, spell(pieces))
	}
	if len(got) != 1 || got[0] != `https://{pet.`+value.Keys("$id").String()+`}.example/calm-otters/x86-64` {
		t.Errorf("got %q", got)
	}
}

func TestNamesInVariables(t *testing.T) {
	var nodes []*Node
	for name, token := range map[string]string{
		"orders-ca915b9": "sqladmin/v1:Database", "report-20260101": "sqladmin/v1:Database", "acme-uploads": "storage/v1:Bucket",
	} {
		object := provider.Object{ID: name, Outputs: value.Object{"name": value.String(name)}}
		nodes = append(nodes, &Node{Name: name, Token: "google-native:" + token, Object: object})
	}
	service := &Node{Token: "google-native:run/v2:Service", Inputs: parse(t, `{"env": [
		{"name": "PGDATABASE", "value": "orders-ca915b9"}, {"name": "UPLOAD_BUCKET_NAME", "value": "acme-uploads"},
		{"name": "JOB", "value": "report-20260101"}, {"name": "TEAM", "value": "acme-uploads"}]}`)}
	NewLinker(nodes).Link(service, true)
	for i, want := range []string{"{orders-ca915b9.name}", "{acme-uploads.name}", "", ""} {
		if got := spell(service.Links[fmt.Sprintf("env[%d].value", i)]); got != want {
			t.Errorf("variable %d is %q, want %q", i, got, want)
		}
	}
}
