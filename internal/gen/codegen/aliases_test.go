package codegen

import (
	"maps"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

func aliasesOf(api *schema.API, recorded Names) Package {
	apis := []*schema.API{api}
	dir := naming(api.Package).Dir(api.Module())
	return must(Generate(Request{Root: "example/gen", Naming: naming, Added: apis, Whole: apis, Names: map[string]Names{dir: recorded}}))[0]
}

func TestAliases(t *testing.T) {
	p := aliasesOf(must(catalog.Load(schema.Google, "run/v2")), nil)
	for key, want := range map[string]string{
		"args/GoogleCloudRunV2RevisionTemplate":                    "RevisionTemplateArgs",
		"list/GoogleCloudRunV2Container":                           "ContainerList",
		"enum/GoogleCloudRunV2Service/ingress/INGRESS_TRAFFIC_ALL": "ServiceIngressTrafficAll",
		"object/GoogleCloudRunV2Service":                           "", // Service is the resource
	} {
		if got := p.Names[aliasKey(key)]; got != want || p.Names[key] == "" {
			t.Errorf("%s, which is %q, has the alias %q, want %q", key, p.Names[key], got, want)
		}
	}
}

func TestAliasesTakeNoNameAndOutlastNewTypes(t *testing.T) {
	api := document("shapes", `"Bulb"`, `"GoogleLampsV1Bulb"`)
	before := aliasesOf(api, nil)
	const alias = "alias/args/GoogleLampsV1Bulb"
	if before.Names[alias] != "BulbArgs" {
		t.Fatalf("the alias is %q", before.Names[alias])
	}
	without := must(Generate(Request{Root: "example/gen", Naming: naming, Added: []*schema.API{api}}))[0].Names
	own := maps.Clone(before.Names)
	maps.DeleteFunc(own, func(key, _ string) bool { return strings.HasPrefix(key, kindAlias) })
	if !maps.Equal(own, without) {
		t.Errorf("aliases changed other names:\n%v\n%v", own, without)
	}

	rival := document("shapes", `"Bulb"`, `"GoogleLampsV1Bulb"`, `"Unused"`, `"GoogleLampsV2Bulb"`,
		`"ratio"`, `"spare": {"$ref": "GoogleLampsV2Bulb"}, "ratio"`)
	if got := aliasesOf(rival, nil).Names[alias]; got != "" {
		t.Errorf("one of two bulbs is called %s", got)
	}
	after := aliasesOf(rival, before.Names)
	if source := strings.Join(strings.Fields(string(after.Source)), " "); !strings.Contains(source, " BulbArgs = GoogleLampsV1BulbArgs ") {
		t.Errorf("the alias is gone after a rival came:\n%s", after.Source)
	}
}

func TestAHostedAliasKeepsItsResourceAndTheEndOfItsPath(t *testing.T) {
	u := &unit{module: "a/b", naming: naming(schema.Google), objects: map[string]*schema.Object{}}
	u.resources = map[string]*schema.Resource{"WebAcl": {Name: "WebAcl", Object: "WebAcl", Hosted: &schema.Hosted{}}}
	const allow, block = "WebAcl.rule.allow_action.custom_handling", "WebAcl.rule.block_action.custom_handling"
	u.objects["WebAcl"] = &schema.Object{Name: "WebAcl"}
	for _, name := range []string{
		"WebAcl.rule", "WebAcl.rule.allow_action", "WebAcl.rule.block_action", allow, block, allow + ".insert_header",
	} {
		dot := strings.LastIndex(name, ".")
		outer, inner := u.objects[name[:dot]], schema.Type{Kind: schema.Struct, Ref: u.dir() + " " + name}
		outer.Fields = append(outer.Fields, schema.Field{Name: name[dot+1:], Type: inner})
		u.objects[name] = &schema.Object{Name: name}
	}
	n := assignNames(u, nil)
	n.assignAliases(u)
	for name, want := range map[string]string{
		allow + ".insert_header": "WebAclInsertHeaderArgs", block: "WebAclBlockActionCustomHandlingArgs", "WebAcl.rule": "WebAclRuleArgs",
	} {
		if got := n.short(key(kindArgs, name)); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}
