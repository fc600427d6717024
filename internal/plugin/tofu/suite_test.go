package tofu_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/plugin/tofu"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/providertest"
	"github.com/purlin-iac/purlin/internal/value"
)

// tree reads the tagged form of JSON.
func tree(t *testing.T, text string) (object value.Object) {
	t.Helper()
	if err := object.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return object
}

// optionsFor hosts a provider whose types hold data only if it is lab.
func optionsFor(t *testing.T, p tofutest.Provider) tofu.Options {
	return tofu.Options{
		Source: p.Namespace + "/" + p.Name, Version: p.Version, SchemaFile: filepath.Join(t.TempDir(), "schemas"),
		Plugin:    plugin.Options{Path: tofutest.Binary(t, p), Dir: t.TempDir(), Replies: t.TempDir()},
		HoldsData: func(string) bool { return p.Name == "lab" },
	}
}

func TestRandomPassesTheSuite(t *testing.T) {
	t.Parallel()
	providertest.Run(t, providertest.Subject{
		Open: tofu.New(optionsFor(t, tofutest.Random)), Token: "tofu:hashicorp/random:Password", InStateOnly: true,
		Inputs:   tree(t, `{"length":12,"keepers":{"round":"first"}}`),
		Replaced: tree(t, `{"length":12,"keepers":{"round":"second"}}`),
		Invalid:  tree(t, `{"length":0}`),
		Field:    value.Keys("keepers", "round"),
	})
}

func TestTLSPassesTheSuite(t *testing.T) {
	t.Parallel()
	providertest.Run(t, providertest.Subject{
		Open: tofu.New(optionsFor(t, tofutest.TLS)), Token: "tofu:hashicorp/tls:PrivateKey", InStateOnly: true,
		Inputs:   tree(t, `{"algorithm":"ECDSA","ecdsa_curve":"P256"}`),
		Replaced: tree(t, `{"algorithm":"ECDSA","ecdsa_curve":"P384"}`),
		Invalid:  tree(t, `{"algorithm":"ROT13"}`),
		Field:    value.Keys("ecdsa_curve"),
	})
}

func TestLocalPassesTheSuite(t *testing.T) {
	t.Parallel()
	opts := optionsFor(t, tofutest.Local)
	if err := os.WriteFile(filepath.Join(opts.Plugin.Dir, "there"), []byte("already"), 0o600); err != nil {
		t.Fatal(err)
	}
	providertest.Run(t, providertest.Subject{
		Open: tofu.New(opts), Token: "tofu:hashicorp/local:File",
		InStateOnly: true, // it cannot be imported
		Inputs:      tree(t, `{"filename":"out/note","content":"first"}`),
		Replaced:    tree(t, `{"filename":"out/note","content":"second"}`),
		Invalid:     tree(t, `{"filename":"out/note","content":"first","file_permission":"rw"}`),
		Field:       value.Keys("content"),
		Invocation:  provider.InvokeRequest{Token: "tofu:hashicorp/local:LookupFile", Arguments: tree(t, `{"filename":"there"}`)},
		Answer:      tree(t, `{"content":"already"}`),
	})
}

// everything has a value of each kind that the schema of lab_thing allows.
const everything = `{"name":"a","size":0.1,"password":"hunter22","enabled":false,"tags":{"team":"red"},"zones":["b","a"],
	"ports":[443,123456789012345678901234567890],"payload":{"list":[1,"two",{"three":true}]},"owner":{"email":"a@b","pin":"4711"},
	"routes":[{"path":"/"},{"path":"/x","protocol":"udp"}],"peers":[{"host":"y"},{"host":"x","protocol":"udp"}],"limits":{"cpu":{"max":2}},
	"network":{"cidr":"10.0.0.0/8"},"rule":[{"port":1},{"port":2}],"member":[{"user":"v","pin":"0815"},{"user":"u","role":"owner"}],
	"volume":{"data":{"gigabytes":10}},"logging":{},"timeouts":{"create":"1m"}}`

func TestLabPassesTheSuite(t *testing.T) {
	t.Parallel()
	world, inputs := tofutest.NewWorld(t), tree(t, everything)
	providertest.Run(t, providertest.Subject{
		Open: tofu.New(optionsFor(t, tofutest.Lab)), Settings: value.Object{"dir": value.String(world.Dir)},
		Token: "tofu:purlin/lab:Thing", HoldsData: true,
		Inputs:   inputs,
		Updated:  inputs.With(value.Keys("tags", "team"), value.String("blue")),
		Replaced: inputs.With(value.Keys("network", "cidr"), value.String("10.1.0.0/16")),
		Invalid:  inputs.With(value.Keys("size"), value.Int(-1)),
		Field:    value.Keys("tags", "team"),
		Drift: func(object provider.Object) error {
			live := world.Objects()[object.ID]
			live["size"] = 7
			world.Put(object.ID, live)
			return nil
		},
	})
}
