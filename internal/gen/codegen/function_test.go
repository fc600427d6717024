package codegen

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestDeclareAll(t *testing.T) {
	t.Parallel()
	const network = "google-native:compute/v1:Network"
	req := Request{Root: "example/gen", Naming: naming, Added: []*schema.API{must(catalog.Load(schema.Google, "compute/v1"))}}
	output := func(i int, path string) Piece { return Piece{Resource: i, Output: must(value.ParsePath(path))} }
	f := Function{Name: "all", File: "all.go"}
	for _, name := range []string{"err", "nil", "a-b", "a.b", "7", awkward, "", "func"} {
		f.Resources = append(f.Resources, Linked{Declaration: Declaration{Token: network, Name: name}})
	}
	f.Resources = append(f.Resources, Linked{
		Declaration: Declaration{Token: network, Name: "last", Inputs: value.Object{
			"description": value.String("x"), "mtu": value.Int(1460), "name": value.String("kept"), "IPv4Range": value.String("x"),
			"internalIpv6Range": value.String("x"), "networkProfile": value.String("x"),
		}},
		Links: map[string][]Piece{
			"description":       {{Text: "5% \"of\" "}, output(0, "mtu")},
			"internalIpv6Range": {{Resource: 0, Output: value.Keys("selfLink"), LastPart: true}},
			"networkProfile":    {output(0, "peerings[1].network")},
			"mtu":               {output(0, "mtu")},
			"IPv4Range":         {output(1, "subnetworks[2]")},
			"name":              {output(2, "name"), output(3, "routingConfig")},
		},
		After: []int{0, 1, 2, 3, 4, 5, 6, 7, 7},
	})
	source := strings.Join(strings.Fields(string(must(DeclareAll(req, f)).Files["all.go"])), " ")
	for _, want := range []string{
		`Description: purlin.Sprintf("5%% \"of\" %v", errNetwork.Mtu),`,
		`purlin.Pick(purlin.Index(errNetwork.Peerings, 1), func(v compute.NetworkPeering) string { return v.Network }),`,
		`Mtu: errNetwork.Mtu,`,
		`import ( "path" "github.com`,
		`purlin.Apply(errNetwork.SelfLink, func(name string) (string, error) { return path.Base(name), nil }),`,
		`IPv4Range: purlin.Index(nilNetwork.Subnetworks, 2),`,
		`Name: purlin.String("kept"),`,
		`purlin.DependsOn(aBNetwork, aBNetwork2, x7, a0m, network, funcNetwork))`,
		`purlin.Must(compute.NewNetwork(ctx, "last"`,
	} {
		if !strings.Contains(source, want) {
			t.Errorf("the source lacks %s:\n%s", want, source)
		}
	}
}
